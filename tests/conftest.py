"""Sorts the tests into the fast set and the rest, and orders them for the workers.

A test that stays in this process is fast unless it is marked `slow`. One that runs the `e2e` command is fast only if it
is marked `fast`. One that is marked `long` runs only under `--long`, which CI does not use.
"""

import random

import pytest
from harness import Project
from hypothesis import HealthCheck, settings

_LONGEST_SECONDS = 120  # a test of this length is among the first

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    """A scratch project that holds copies of `app/` and `tools/`."""
    made = Project(tmp_path / "project")
    yield made
    made.assert_nothing_left()
    made.sandboxes.rmdir()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A test that is wrongly marked fast fails on every machine, not only on those that lack these programs."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("E2E_ELECTRON", "E2E_CHROMIUM") if item.get_closest_marker("fast") else ():
            patch.setenv(name, "/a-fast-test-may-open-no-window")
        return (yield)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the tests marked `long`, and no others.")


def _runs_the_command(item):
    return "project" in item.fixturenames or {"Project", "E2E"} & vars(item.module).keys()


def _shared_fixtures(item):
    definitions = item._fixtureinfo.name2fixturedefs
    return [name for name, (*_, definition) in definitions.items() if definition.scope == "module"]


def _expected_seconds(item):
    if slow := item.get_closest_marker("slow"):
        return slow.kwargs.get("seconds", 1)
    return 0 if item.get_closest_marker("fast") else 1


def _mix(items):
    """Long tests mostly wait and quick ones compute, so the cores are best used if both kinds run side by side.

    Each gets a place between 0 and 1. The longer it is, the sooner it must start, or it would run alone at the end.
    """
    fast = [item for item in items if item.get_closest_marker("fast")]
    places = {item: number / len(fast) for number, item in enumerate(fast)}
    for item in (item for item in items if item not in places):
        places[item] = random.Random(item.nodeid).random() * (1 - _expected_seconds(item) / _LONGEST_SECONDS)
    of_groups = {}
    for item in filter(_shared_fixtures, items):  # these keep their order
        places[item] = of_groups.setdefault(item.path, places[item])
    items.sort(key=places.get)


@pytest.hookimpl(tryfirst=True)  # before `-m` and xdist read the marks
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if bool(item.get_closest_marker("long")) == config.getoption("--long")]
    for item in items:
        if item.get_closest_marker("slow") and item.get_closest_marker("fast"):
            raise pytest.UsageError(f"{item.nodeid} is marked both fast and slow")
        if not (item.get_closest_marker("slow") or _runs_the_command(item)):
            item.add_marker("fast")
        if _shared_fixtures(item):  # one worker takes them all, or else each would make the fixture
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    items.sort(key=_expected_seconds, reverse=True)
    if hasattr(config, "workerinput"):
        _mix(items)
