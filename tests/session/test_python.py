from harness import case_text

HELPERS = """
import time

async def count_buttons(context, role):
    context.save("title", await context.page.title())
    return await context.page.get_by_role(role).count()

def plain(context):
    print("this must not break the worker")
    return (context.workspace / "a.txt").read_text() + context.names["vars"]["end"]

def wrong(context):
    assert 1 == 2, "one is not two"

def slow(context):
    time.sleep(600)

def finds_nothing(context):
    return next(iter([]))

def gives_up(context):
    import pytest
    pytest.fail("no good")

def leaves(context):
    raise SystemExit(3)
"""
PLUGIN = """
from e2eplan.api import Fixture, FixtureSpec, Probe, Text, fixture, step

@step
class Shout(Probe):
    '''Yields the text in capitals.'''

    shout: Text

    async def read(self, context):
        return self.shout.upper()

class Running(Fixture):
    def view(self):
        return {"word": self.gives["word"]}

@fixture
class Echo(FixtureSpec):
    kind = "echo"
    word: Text

    async def start(self, host):
        host.journal("started")
        return Running(word=self.word)
"""


def test_python_steps_reach_the_page_and_fail_at_their_own_line(project):
    project.write("helpers.py", HELPERS)
    page = "{python: helpers.py:count_buttons, with: {role: listitem}, equals: 2}"
    cases = case_text("passed-page", page, "{expr: title, equals: Cases}")
    project.check_plan(project.write("page.yaml", "app: {electron: app}\ncases:\n" + cases))
    cases = case_text("passed-plain", "{write: a.txt, with: x}, {python: helpers.py:plain, equals: xy}")
    cases += case_text("failed-wrong  # says: AssertionError: one is not two", "{python: helpers.py:wrong}")
    cases += case_text("failed-slow  # says: within 200ms", "{python: helpers.py:slow, within: 200ms}")
    cases += case_text("failed-lost  # says: did you mean `plain`", "{python: helpers.py:plan}")
    cases += case_text("failed-nothing  # says: StopIteration", "{python: helpers.py:finds_nothing}")
    cases += case_text("failed-by-pytest  # says: Failed: no good", "{python: helpers.py:gives_up}")
    cases += case_text("failed-exit  # says: SystemExit: 3", "{python: helpers.py:leaves}")
    result = project.check_plan(project.write("host.yaml", "vars: {end: y}\ncases:\n" + cases))
    assert "helpers.py:12:5" in result.output


def test_a_plugin_adds_a_step_and_a_fixture_from_a_file_or_a_package(project):
    expect = '{shout: "${{ fixtures.cave.word }}", equals: HI}, {fixture: cave, pick: word, equals: hi}'
    project.write("plans/plan.yaml", "fixtures: {cave: {echo: {word: hi}}}\ncases:\n" + case_text("a", "", expect))
    assert "unknown verb `shout`" in project.run().output
    project.write("site/shouting.py", PLUGIN)
    project.write("site/shouting-1.dist-info/METADATA", "Name: shouting\nVersion: 1\n")
    project.write("site/shouting-1.dist-info/entry_points.txt", "[e2eplan.plugins]\nshouting = shouting\n")
    assert project.run(env={"PYTHONPATH": str(project.root / "site")}).status == 0
    project.write("shouting.py", PLUGIN)
    project.write("e2e.yaml", "plugins: [shouting.py]")
    assert project.run().journal("a", "fixtures/cave.jsonl")[0]["summary"] == "started"
    project.write("twin.py", PLUGIN)
    project.write("e2e.yaml", "plugins: [shouting.py, twin.py]")
    assert "twin.py:3:1: ValueError: there is already a step `shout`" in project.e2e("lint").output
