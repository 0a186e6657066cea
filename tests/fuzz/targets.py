"""What scripts/fuzz runs: each parser that we wrote, with what must hold for any input."""

import json
import re
from pathlib import Path

import yaml
from hypothesis import given
from hypothesis import strategies as st

from e2eplan.authoring.importing.drafts import draft_plans
from e2eplan.authoring.importing.reading import parse_prose
from e2eplan.base.errors import PlanError
from e2eplan.base.source import SourceFile, plain_data
from e2eplan.base.yaml_file import load_yaml
from e2eplan.fixtures.event_stream import EventReader
from e2eplan.lint.project import lint
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import load_project
from e2eplan.plan.requirement_ids import LONGEST_RANGE, IdFinder, spans, spell_out

HERE = Path(__file__).parent
PROJECT = load_project(None, HERE)


def soup(*tokens, most=40):
    """Text made mostly of what the parser looks for."""
    usual = st.sampled_from(tokens)
    return st.lists(st.one_of(usual, usual, usual, st.text(max_size=2)), max_size=most).map("".join)


def lines(starts, rest):
    return st.lists(st.tuples(st.sampled_from(starts), rest).map("".join), max_size=20).map("\n".join)


PROSE_STARTS = [
    *("", "", "# ", "## ", "### `a-b`", "1. ", "case-one", "- ", "  - ", "    ", "\t* ", "```", "> ", "| ", "---"),
    *("- What: ", "- Why: ", "- How: ", "- **Oracle**：", "Oracle:", "- Type: ", "  - Requirements: "),
]
PROSE_WORDS = (
    "word",
    " ",
    "`",
    "**",
    ": ",
    " #1",
    "${{",
    "}}",
    "\\",
    "click",
    "null",
    "live",
    "/",
    "A-B-1",
    "-AC1",
    "。",
)


@given(lines(PROSE_STARTS, soup(*PROSE_WORDS, most=5)), st.sampled_from(["cases.md", "cases.txt"]))
def prose(text, name):
    """Every case that is found becomes a `todo` case of a plan that lints."""
    drafts, _ = draft_plans(SourceFile(HERE / name, text), PROJECT.requirements)
    assert sum(draft.cases for draft in drafts) == sum(len(group.cases) for group in parse_prose(text))
    for draft in drafts:
        path = HERE / f"{draft.segment}.yaml"
        plan = load_plan(PROJECT, path, SourceFile(path, draft.text))
        assert [problem.message for problem in lint(PROJECT, [plan]).problems] == [], draft.text
        assert [case.is_todo for case in plan.cases] == [True] * draft.cases


@given(soup("WB-A-1", "WB-A-1-AC", "-AC", "AC", "1", "03", "999999", "..", "/", "、", " 至 ", "-", " ", "`", most=14))
def ids(text):
    """What is found in text reads the same when it is written in a plan, and a range stays small."""
    finder = IdFinder()
    assert len(spell_out(text)) <= len(spans(text)) * (LONGEST_RANGE + 1)
    for written in finder.mentions(text):
        assert list(finder.mentions(written)) == [written]
        for name in spell_out(written):
            assert list(finder.mentions(name)) == [name]


def events_at_once(data):
    """The algorithm of the HTML standard, on a whole stream."""
    events, name, values = [], None, []
    for line in re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", errors="replace"))[:-1]:
        field, value = re.fullmatch("([^:]*):? ?(.*)", line, re.DOTALL).groups()
        values += [value] if field == "data" else []
        name = (value or None) if field == "event" else name
        if not line:
            events += [(name, "\n".join(values))] if values else []
            name, values = None, []
    return events


STREAM_PIECES = [
    b"data",
    b"data: ",
    b"event:",
    b":",
    b" ",
    b"\n",
    b"\n\n",
    b"\r",
    b"\r\n",
    *map(str.encode, "\ufeff你"),
]


@given(st.lists(st.sampled_from(STREAM_PIECES) | st.binary(max_size=2), max_size=40).map(b"".join), st.integers(1, 9))
def events(data, size):
    """Where the chunks end makes no difference, and an event that is written reads back."""
    reader = EventReader()
    found = [event for start in range(0, len(data), size) for event in reader.feed(data[start : start + size])]
    assert found == events_at_once(data)
    assert EventReader().feed(b"".join(event.encoded() for event in found)) == found


YAML_TOKENS = (
    *(
        "a",
        "b: ",
        ": ",
        "- ",
        "? ",
        "\n",
        "\n  ",
        "\r",
        "\t",
        "\x85",
        "\ufeff",
        " ",
        ", ",
        "[",
        "]",
        "{",
        "}",
        "'",
        '"',
    ),
    *(
        "&x ",
        "*x",
        "<<: ",
        "! ",
        "!!str ",
        "|",
        ">-",
        " #1",
        "---\n",
        "...\n",
        "%YAML 1.2\n",
        "%TAG ! %e9\n",
        "!%c0%80 ",
    ),
    *("${{ x }}", "0x1F", "1e999", "~", "\\ud800", "\\U99999999", "\\x", "cases: "),
)


@given(soup(*YAML_TOKENS, most=25))
def yaml_text(text):
    """It loads as data that is valid YAML, or each problem has a place in the file."""
    source = SourceFile(HERE / "plan.yaml", text)
    try:
        json.dumps(plain_data(load_yaml(source)))
    except PlanError as error:
        assert error.problems
        for problem in error.problems:
            assert 1 <= problem.at.line <= len(source.lines) + 1 and problem.message
    else:
        list(yaml.parse(text, Loader=yaml.CSafeLoader))


TARGETS = {"prose": prose, "ids": ids, "events": events, "yaml": yaml_text}
