from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from e2eplan.run.core.sharding import shard_of, split


@dataclass(frozen=True)
class Plan:
    segment: str
    shared: bool


@dataclass(frozen=True)
class Case:
    plan: Plan
    key: str


plans = st.lists(st.tuples(st.booleans(), st.integers(1, 5)), max_size=6).map(
    lambda shapes: [
        [Case(Plan(f"p{number}", shared), f"p{number}/c{index}") for index in range(size)]
        for number, (shared, size) in enumerate(shapes)
    ]
)
totals = st.integers(1, 8)
timings = st.dictionaries(st.from_regex(r"p[0-5]/c[0-4]", fullmatch=True), st.floats(0, 100), max_size=10)


def shards(plans, total, seconds):
    cases = [case for plan in plans for case in plan]
    return [shard_of(cases, index, total, seconds) for index in range(1, total + 1)]


@given(plans, totals, timings)
def test_each_case_is_in_one_shard_in_order_and_a_shared_session_is_whole(plans, total, seconds):
    parts = shards(plans, total, seconds)
    assert sorted(case.key for part in parts for case in part) == [case.key for plan in plans for case in plan]
    assert all([case.key for case in part] == sorted(case.key for case in part) for part in parts)
    for cases in (cases for cases in plans if cases[0].plan.shared):
        assert any(set(cases) <= set(part) for part in parts)


@given(plans, totals, timings)
def test_machines_agree_in_whatever_order_they_find_the_plans(plans, total, seconds):
    assert list(map(set, shards(plans, total, seconds))) == list(map(set, shards(plans[::-1], total, seconds)))


@given(st.lists(st.integers(1, 100), min_size=1, max_size=30), totals)
def test_no_shard_is_ahead_of_another_by_more_than_its_smallest_session(sizes, total):
    parts = split(sizes, sizes, total)
    assert all(sum(part) - min(part) <= min(map(sum, parts)) for part in parts if part)
