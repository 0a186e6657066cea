"""Apps that do the wrong thing late must fail, and the same apps without the fault must pass."""

import pytest
from harness import TESTS, one_case
from late_faults import write_each_source, write_plans

LATE = TESTS / "samples/late"
SLOW_API = "fixtures: {api: {http: {hosts: [api.example.test], routes: {POST /slow: {delay: 50s}}}}}\n"


def judge(project, seed):
    result = project.check_plan(write_plans(project.root, seed), "--workers", 2)
    assert not result.case(f"passed-{seed}")["notes"], "the app never came to rest"


@pytest.mark.slow(seconds=10)
@pytest.mark.parametrize("world", ["page", "worker", "main", "thread", pytest.param("second", marks=pytest.mark.long)])
def test_a_claim_waits_for_each_kind_of_work(project, world):
    result = project.run(write_each_source(project.root, world))
    assert result.verdicts == {"passed-each": "passed"}, result
    assert not result.case("passed-each")["notes"]


@pytest.mark.slow(seconds=6)
@pytest.mark.parametrize("seed", range(2))
def test_a_few_chains(project, seed):
    judge(project, seed)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2, 200))
def test_many_chains(project, seed):
    judge(project, seed)


def slow_request(project, app=""):
    case = one_case("{click: slow}", "{text: status, equals: done, within: 1s}")
    case = case.replace("that: It holds.,", "that: It holds., within: 1s,")
    result = project.run_plan(f"app: {{electron: {LATE}{app}}}\n{SLOW_API}{case}")
    assert result.verdicts == {"a": "passed"}, result
    return result.case("a")["notes"]


def test_a_claim_that_holds_until_its_limit_passes_and_names_the_work(project):
    [note] = slow_request(project)
    assert "after 1s, the app was still busy with the request POST https://api.example.test/slow" in note


def test_work_that_the_app_names_as_background_never_counts(project):
    assert slow_request(project, ", background: [example.test/slow]") == []
