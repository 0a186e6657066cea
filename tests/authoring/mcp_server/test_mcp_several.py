"""`e2e mcp` with several apps, saved states, and workers that stay between runs."""

import pytest
from harness import case_text, one_case

pytestmark = pytest.mark.fast

WORDS = {"what": "It works.", "why": "It might not."}
CONFIG = "apps: {diary: {stdio: [python3, '${{ project_dir }}/tools/diary_server.py']}}\n"
PLUGIN = """
import os
from e2eplan.api import Query, step

@step
class Version(Query):
    version: None

    async def run(self, context):
        with open(context.names["project_dir"] + "/workers.txt", "a") as file:
            print(os.getpid(), file=file)
        return %d
"""


def test_several_apps_are_opened_driven_and_saved(project, connect):
    project.write("e2e.yaml", CONFIG)
    client = connect()
    opened = client.call("open", apps="{ann: diary, ben: {app: diary, start: false}}")
    assert "The app `ann` is up." in opened and "The app `ben` waits for `start`." in opened

    assert "did you mean `ben`?" in client.refused("do", steps="[{rpc: read, app: bem}]")
    shown = client.call("do", steps="[{start: ben}, {rpc: write, with: {text: hi}, app: ben}, {expr: apps.ben.home}]")
    home = shown.rpartition("-> ")[2].splitlines()[0].strip('"')
    assert "write" in client.call("look", at="messages", app="ben")
    assert "write" not in client.call("look", at="messages")
    assert "add `app: ann` or `app: ben`" in client.refused(
        "check", that="One has it.", expect="{rpc: read, equals: hi}"
    )
    client.call("do", steps="[{stop: ann}]")
    assert client.call("look", at="health").startswith("app ann: stopped\napp ben: running")
    assert "app `ann`: the app is stopped" in client.refused(
        "check", that="No.", expect="{rpc: read, equals: hi}", app="ann"
    )
    client.call(
        "check",
        that="Ben has it.",
        expect=f"[{{rpc: read, equals: hi}}, {{file: {home}/diary.txt, equals: hi}}]",
        app="ben",
    )

    saved = client.call("save", id="two", **WORDS)
    assert saved.startswith("proven") and "passed  two / two" in saved
    assert "${{ apps.ben.home }}/diary.txt" in (project.root / "plans/two.yaml").read_text()


def test_a_plan_is_opened_in_its_state(project, connect):
    project.write("e2e.yaml", CONFIG)
    states = "states: {a: {steps: [{rpc: write, with: {text: a}}]}, b: {from: a, steps: [{rpc: read, equals: %s}]}}"
    client = connect()
    project.write("plans/p.yaml", f"app: diary\n{states % 'other'}\nfrom: b\ncases:\n{case_text('first')}")
    assert "blocked: the state `b` failed" in client.refused("open", plan="plans/p.yaml")
    project.write("plans/p.yaml", f"app: diary\n{states % 'a'}\nfrom: b\ncases:\n{case_text('first')}")
    client.call("open", plan="plans/p.yaml")
    assert client.call("do", steps="[{rpc: read}]").startswith('1. rpc: read -> "a"\n')


def test_a_worker_outlives_a_run_and_takes_each_changed_file(project, connect):
    client = connect()
    for version in (1, 2):
        project.write("e2e.yaml", f"plugins: [mine.py]\nvars: {{version: {version}}}")
        project.write("mine.py", PLUGIN % version)
        claims = f"{{version: , equals: {version}}}, {{expr: vars.version, equals: {version}}}"
        project.write("plans/p.yaml", one_case("", claims).replace("id: a", f"id: v{version}"))
        assert f"passed  p / v{version}" in client.call("run")

    first, second = (project.root / "workers.txt").read_text().split()
    assert first == second


def test_help_and_lint_take_a_changed_plugin(project, connect):
    client = connect()
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("plans/p.yaml", one_case("", "{version: , colour: red, equals: 1}"))
    project.write("mine.py", PLUGIN % 1)
    assert "colour" not in client.call("help", topic="version")
    assert "colour" in client.refused("lint")

    project.write("mine.py", (PLUGIN % 1).replace("version: None", "version: None\n    colour: str"))
    assert "`colour` (text; required)" in client.call("help", topic="version")
    client.call("lint")


def test_an_app_is_built_for_open_and_for_run(project, connect):
    build = "{command: [sh, -c, 'echo >> builds.txt; cat word.txt; grep -q good word.txt'], inputs: word.txt}"
    project.write("e2e.yaml", f"apps: {{app: {{stdio: [cat], build: {build}}}}}")
    project.write("plans/plan.yaml", "app: app\ncases:\n" + case_text("a"))
    project.write("word.txt", "a slip of the pen")
    client = connect()
    assert "a slip of the pen" in client.refused("open")

    project.write("word.txt", "good")
    client.call("open")
    client.call("open")
    project.write("word.txt", "good too")
    assert "1 passed" in client.call("run")
    assert project.run().status == 0  # it reuses the server's build
    assert (project.root / "builds.txt").read_text() == "\n" * 3
