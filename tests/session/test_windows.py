"""Electron and web apps in one case."""

import json
import shutil

import pytest
from harness import TESTS, case_text

APPS = """
apps:
  one: {electron: ../app}
  two: {electron: ../app}
  site: {web: ../pages, start: false}
  site-next: {web: ../pages, home: site, start: false}
cases:
"""
FOCUSED = "{state: 'electron.BrowserWindow.getAllWindows()[0].isFocused()', process: main, equals: true, app: %s}"
APART = [
    "{answer: message, with: Delete, app: two}",
    "{answer: message, with: Keep}",
    "{click: confirm}",
    FOCUSED % "one",
    "{click: confirm, app: two}",
    FOCUSED % "two",
    "{start: site}",
    "{eval: \"localStorage.setItem('note', 'kept')\", app: site}",
    "{eval: \"caches.open('pages').then(() => 1)\", app: site}",
    "{stop: site}",
    "{start: site-next}",
]
BOTH = [
    "{text: status, equals: kept, app: one}",
    "{text: status, equals: deleted, app: two}",
    "{native: , pick: 'dialogs[].answer', equals: [Delete], app: two}",
    "{state: localStorage.note, equals: kept, app: site-next}",
]


@pytest.mark.slow(seconds=20)
def test_each_app_has_its_own_dialogs_focus_evidence_and_lane(project):
    shutil.copytree(TESTS / "samples/pages", project.root / "pages")
    cases = case_text("passed-apart", ", ".join(APART), ", ".join(BOTH))
    cases += case_text(
        "failed-in-two  # says: app `two`: did not hold",
        "{fill: note, with: only two logs this, app: two}, {click: log, app: two}",
        "{text: count, equals: 9, app: two, within: 100ms}",
    )
    cases += case_text("failed-stopped  # says: app `two`: the app is stopped", "{stop: two}", "{hidden: x, app: two}")
    result = project.check_plan(project.write("plans/plan.yaml", APPS + cases))

    assert (
        "app `site`: the next launch of this web app lacks Cache Storage" in result.case("passed-apart")["warnings"][0]
    )
    assert {each["app"] for each in result.journal("passed-apart", "pictures.jsonl")} == {"one", "two", "site-next"}
    failure, folder = result.case("failed-in-two")["failure"], result.folder("failed-in-two")
    assert failure["app"] == "two"
    assert failure["images"] == {
        "screen": "apps/two/screenshots/failure.png",
        "screen of one": "apps/one/screenshots/failure.png",
    }
    assert all((folder / file).exists() for file in (*failure["images"].values(), "apps/two/trace.zip"))
    logs = [(folder / f"apps/{name}/app.log").read_text() for name in ("one", "two")]
    assert ["only two logs this" in log for log in logs] == [False, True]
    assert not (folder / "app.log").exists()

    lane = "{testid: event-lane, has_text: %s}"
    steps = [
        "{click: {text: failed-in-two}}",
        "{click: earlier}",
        f"{{count: {lane % 'one'}, gt: 0}}",
        "{click: lane-two}",
    ]
    claims = f"{{count: {lane % 'one'}, equals: 0}}, {{texts: event-console, contains: 'log: only two logs this'}}"
    page = json.dumps(str(result.evidence / "report.html"))
    project.check_plan(
        project.write(
            "plans/report.yaml", f"app: {{web: {page}}}\ncases:\n" + case_text("passed-lanes", ", ".join(steps), claims)
        )
    )
