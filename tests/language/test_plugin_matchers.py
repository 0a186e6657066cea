"""A plugin's matcher is judged, linted, worded and described as a built-in one is."""

import json

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

PLUGIN = '''
from e2eplan.api import Matcher, Query, Text, matcher, step

@matcher
class Words(Matcher):
    """The text has this many words."""

    key = "words"
    expected: int
    takes = (str,)
    words = ("has {it} words", "does not have {it} words")

    def holds(self, value):
        return len(value.split()) == self.expected

@matcher
class Contains(Matcher):
    key = "contains"
    expected: Text
    finds = True

    def holds(self, value):
        return self.expected.lower() in value.lower()

@step
class Pad(Query):
    pad: Text
    length: int

    async def run(self, context):
        return self.pad.ljust(self.length, ".")
'''
PARTIAL = """{run: [python3, -c, "open('a', 'w', encoding='latin-1').write('café au lait')"]}"""


@pytest.fixture
def project(project):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", PLUGIN)
    return project


def test_it_holds_fails_or_cannot_tell(project):
    rows = {
        "holds": ("""{expr: "['a b']", every: {words: "${{ 1 + 1 }}", not: {words: 3}}}""", None),
        "wins-its-name": ("""{expr: "'ABC'", contains: b}""", None),
        "a-step-keeps-its-option": ("{pad: a, length: 3, equals: a..}", None),
        "found-in-a-part": ("{file: a, contains: LAIT}", None),
        "fails": ("""{expr: "'a b'", words: 3, within: 0ms}""", 'expected {"words": 3}, got "a b"'),
        "wrong-kind": ("{expr: '1', not: {words: 3}, within: 0ms}", "`words` needs text, got 1"),
        "not-found-in-a-part": ("{file: a, not: {contains: tea}}", "a is not UTF-8 text"),
    }
    result = project.run_plan("cases:\n" + "".join(case_text(name, PARTIAL, row[0]) for name, row in rows.items()))
    assert result.verdicts == {name: "failed" if says else "passed" for name, (_, says) in rows.items()}, result
    for name, (_, says) in rows.items():
        assert not says or says in result.case(name)["failure"]["details"][0], result
    assert "has 3 words" in (result.evidence / "plan/fails/outline.json").read_text()


@pytest.mark.parametrize(
    ("probe", "says"),
    [
        ("{expr: '1', words: many}", "`words` must be a whole number"),
        ("{expr: '1', not: {wrods: 1}}", "did you mean `words`?"),
        ("{run: [ls], words: 1}", "`words` does not apply to a mapping"),
    ],
)
def test_lint_reads_its_declaration(project, probe, says):
    result = project.e2e("lint", project.write("plans/plan.yaml", "cases:\n" + case_text("a", expect=probe)))
    assert result.status == 2 and says in result.output, result


def test_the_schema_describes_it_wherever_a_matcher_can_stand(project):
    definitions = json.loads(project.e2e("schema").stdout)["definitions"]
    for name in ("step", "Matchers"):
        assert definitions[name]["properties"]["words"]["description"] == "The text has this many words."
    assert "words" in definitions["step"]["dependencies"]["file"]["propertyNames"]["enum"]
