"""Soft claims, skipping at run time, and the list of what is known."""

import json

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

SOFT = """
cases:
  - id: a
    what: Three formats are tried.
    why: One run should tell of all that fail.
    how: [{verify: first}, {write: later.txt, with: done}]
    oracle:
      - {name: first, that: The first works., soft: true, within: 1ms, expect: [{expr: "'x'", equals: first}]}
      - {that: The steps went on., expect: [{file: later.txt, equals: done}]}
      - {that: The last works., soft: %s, within: 1ms, expect: [{expr: "'x'", equals: last}]}
"""


@pytest.mark.parametrize("last_is_soft", ["true", "false"])
def test_a_soft_claim_fails_the_case_and_lets_it_go_on(project, last_is_soft):
    result = project.run_plan(SOFT % last_is_soft)

    assert (result.status, result.verdicts) == (1, {"a": "failed"}), result
    assert [claim["status"] for claim in result.case("a")["claims"]] == ["failed", "held", "failed"]
    for text in (result.stdout, *((result.evidence / name).read_text() for name in ("junit.xml", "report.html"))):
        assert "expected" in text and "plan.yaml" in text
        assert [f'expected "{word}", got "x"' in text.replace('\\"', '"') for word in ("first", "last")] == [True, True]


@pytest.mark.parametrize(
    ("head", "verdicts"),
    [
        ("session: shared", ["skipped", "passed"]),
        ("session: shared\nsetup: [{skip: not here}]", ["skipped", "skipped"]),
        ("states: {s: {steps: [{skip: not here}]}}\nfrom: s", ["skipped", "skipped"]),
    ],
    ids=["one-case", "the-set-up", "a-state"],
)
def test_a_skip_reaches_the_cases_that_need_what_it_ended(project, head, verdicts):
    result = project.run_plan(f"{head}\ncases:\n{case_text('a', '{skip: not here}')}{case_text('b')}")
    assert list(result.verdicts.values()) == verdicts, result
    assert result.case("a")["reason"] == "not here"


def test_list_known_gives_each_reason_condition_and_command(project):
    cases = case_text("plain") + case_text("bug", known="{reason: It drops a row., if: platform == 'amiga'}")
    cases += case_text("eyes", manual="It must be heard.") + case_text("late", "{skip: No office suite., if: not 1}")
    project.write("plans/plan.yaml", f"cases:\n{cases}")
    found = json.loads(project.e2e("list", "--known", "--json").stdout)

    assert [(it["id"], it["kind"], it["reason"], it["condition"], it["applies"]) for it in found] == [
        ("bug", "known", "It drops a row.", "platform == 'amiga'", False),
        ("eyes", "manual", "It must be heard.", None, True),
        ("late", "skip", "No office suite.", "not 1", None),
    ]
    shown = project.e2e("list", "--known").stdout
    assert "platform == 'amiga' (false here)" in shown and "e2e run --segment plan --case bug" in shown
