import pytest

from e2eplan.trials.scripts import may_plant


@pytest.mark.parametrize("source", ["out.value = 1", "a['b'] ||= 2", "addEventListener('click', f)", "${{ code }}"])
def test_a_probe_that_may_plant_something(source):
    assert may_plant(source)


@pytest.mark.parametrize("source", ["store.getState().a >= 1", "rows.map((it) => it.a === 'x.y = ${{ b }}')"])
def test_a_probe_that_only_gets_a_value(source):
    assert not may_plant(source)
