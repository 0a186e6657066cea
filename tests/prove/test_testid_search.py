"""Which test ids an app's files hold."""

import pytest

from e2eplan.prove.testid_search import unknown_test_ids

HOLDS = {
    '<p data-testid="row-7-error">': True,
    "<p data-testid=row-7-error>": True,
    "testid: `row-${row.id}-error`": True,
    "id = 'row-' + row.id + '-error'": True,
    "id = 'row-' + name": True,
    'id = name + "-error"': True,
    '"row-".concat(name)': True,
    '<p data-testid="row-{row.id}-error">': True,
    '<p data-testid="row-{{ id }}-error">': True,
    "<p data-testid={`${kind}-${n}-${state}`}> f('row', 'error')": True,
    "<p data-testid={`${kind}-${n}-${state}`}> f('row', 'fault')": False,
    '<p data-testid="row-7-errors">': False,
    '<p data-testid="old-row-7-error">': False,
    "testid: `row-${row.id}-fault`": False,
    "`${n}or` + `${a}-${b}` + f('row', 'error')": False,
}


@pytest.mark.parametrize(("source", "holds"), HOLDS.items())
def test_an_id_is_found_whole_or_in_pieces(tmp_path, source, holds):
    (tmp_path / "page.js").write_text(source)
    assert unknown_test_ids(["row-7-error"], [], [tmp_path]) == (set() if holds else {"row-7-error"})


def test_only_the_app_and_its_libraries_count(tmp_path):
    files = {"plan.yaml": "a", "old.spec.ts": "b", "out/run.json": "c", "node_modules/other/a.js": "d"}
    for name, held in (files | {"node_modules/kit/a.js": "e", "page.js": "f"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"'{held}'")
    (tmp_path / "package.json").write_text('{"dependencies": {"kit": "1"}}')
    assert unknown_test_ids("abcdef", ["f"], [tmp_path]) == set("abcd")


def test_there_is_no_telling_for_pages_that_come_from_elsewhere(tmp_path):
    (tmp_path / "main.js").write_text("window.loadURL(address)")
    assert unknown_test_ids(["error"], ["title"], [tmp_path]) is None
    assert unknown_test_ids(["error"], [], []) is None
