"""A mistake in a plugin never passes, and is named with its file and line."""

import json

import pytest
from harness import case_text, one_case

from e2eplan.api import Matcher, Probe, matcher
from e2eplan.language.matchers import RESERVED, Matchers
from e2eplan.steps.core.step import Repeatable

pytestmark = pytest.mark.fast

MATCHERS = """from e2eplan.api import Matcher, matcher
async def later(self, value): return False
def throws(self, value):
    return 1 / 0
for key, holds in dict(later=later, throws=throws, nothing=lambda *_: None, lazy=lambda *_: iter("")).items():
    matcher(type(key, (Matcher,), {"__module__": __name__, "key": key, "holds": holds}))
"""
APP = """from e2eplan.api import ProgramApp, ProgramSpec, Text, app
class Running(ProgramApp):
    {}
@app
class Mine(ProgramSpec):
    kind, runs_as = "mine", Running
    mine: list[Text]
"""
FIXTURE = """from e2eplan.api import Fixture, FixtureSpec, fixture
class Running(Fixture):
    {}
@fixture
class Mine(FixtureSpec):
    kind = "mine"
    async def start(self, host): {}
"""


def run(project, plugin, plan):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", plugin)
    return project.run_plan(plan)


def test_a_matcher_must_return_true_or_false(project):
    rows = {
        "later": ("later: 1", "(mine.py:2) must return True or False, but returned a coroutine"),
        "throws": ("not: {throws: 1}", "(mine.py:4) raised ZeroDivisionError"),
        "nothing": ("not: {nothing: 1}", "(mine.py:5) must return True or False, but returned None"),
        "lazy": ("lazy: 1", "(mine.py:5) must return True or False"),
    }
    cases = [case_text(key, "{write: a, with: a}", f"{{file: a, {row[0]}}}") for key, row in rows.items()]
    result = run(project, MATCHERS, "cases:\n" + "".join(cases))
    assert result.verdicts == dict.fromkeys(rows, "failed"), result
    for key, (_, says) in rows.items():
        assert f"`holds` of the matcher `{key}` {says}" in result.case(key)["failure"]["message"], result
    assert "lazy" in json.loads(project.e2e("schema").stdout)["definitions"]["Matchers"]["properties"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("key", "pick"),
        ("key", None),
        ("holds", Matcher.holds),
        ("takes", (int,)),
        ("takes", str),
        ("finds", "no"),
        ("words", "is {it}"),
        ("words", ("is {expected}", "is not")),
    ],
)
def test_a_matcher_that_cannot_work_is_refused(name, value):
    kind = type("Mine", (Matcher,), {"__module__": __name__, "key": "mine", "holds": lambda *_: True, name: value})
    with pytest.raises(ValueError, match=f"needs .*`{name}"):
        matcher(kind)


def test_every_key_that_steps_share_is_reserved():
    assert {key for kind in (Probe, Repeatable) for key, field in kind.keys().items() if field} <= set(RESERVED)


def test_nested_matchers_are_shown_as_written():
    written = {"not": {"some": {"pick": "a", "contains": "x"}}}
    assert Matchers.model_validate(written).each[0].written == written


@pytest.mark.parametrize(
    ("start", "says"),
    [
        ("async def start(self): self.launch(['cat'])", "(mine.py:3) started no program"),
        ("async def start(self): self.process or await self.launch(['cat'])", "(mine.py:3) started no program"),
        ("def start(self): pass", "(mine.py:3) must be an `async def`"),
        ("pass", "is not written"),
    ],
)
def test_an_app_must_start_each_time(project, start, says):
    plan = "app: {mine: [cat]}\n" + one_case("{restart: kill}", "{log: , not: {contains: hi}}")
    result = run(project, APP.format(start), plan)
    assert result.verdicts == {"a": "failed"} and f"`start` of the `mine` app {says}" in result.output, result


@pytest.mark.parametrize(
    ("method", "start", "says"),
    [
        ("pass", "pass", "`start` of the fixture `f` (mine.py:7) must return a `Fixture`, but returned None"),
        ("pass", "return Running()", "`view` of the fixture `f` is not written"),
        ("def view(self): pass", "return Running()", "`view` of the fixture `f` (mine.py:3) must return a dict"),
        ("view = lambda _: {}\n    async def stop(self): pass", "return Running()", "(mine.py:4) raised TypeError"),
    ],
)
def test_a_mistake_in_a_fixture_is_named(project, method, start, says):
    plan = "fixtures: {f: {mine: {}}}\n" + one_case("{write: a, with: a}", "{fixture: f, length: 0}")
    result = run(project, FIXTURE.format(method, start), plan)
    assert result.verdicts["a"] != "passed" and says in result.output, result


def test_a_fixture_needs_no_view_to_be_shared(project):
    cases = "".join(case_text(name, "{write: a, with: a}", "{file: a, equals: a}") for name in "ab")
    plan = f"session: shared\nfixtures: {{f: {{mine: {{}}}}}}\ncases:\n{cases}"
    assert run(project, FIXTURE.format("pass", "return Running()"), plan).verdicts == dict.fromkeys("ab", "passed")


def test_a_verb_that_forgets_to_await_does_not_satisfy_not(project):
    plugin = """from e2eplan.api import Probe, Text, step
async def fetch(): return "x"
@step
class Mine(Probe):
    mine: Text
    async def read(self, context): return fetch()
"""
    result = run(project, plugin, one_case("{write: a, with: a}", "{mine: a, not: {equals: x}}"))
    assert result.verdicts == {"a": "failed"} and "`mine` did not `await` its call of `fetch`" in result.output, result
