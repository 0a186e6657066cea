"""An imported case means what its prose says."""

from pathlib import Path

import pytest
import yaml

from e2eplan.authoring.importing.drafts import draft_plans
from e2eplan.base.source import SourceFile
from e2eplan.plan.requirement_documents import Requirements, RequirementsSpec, load_requirements
from e2eplan.plan.requirement_ids import spell_out

CASE = "### export\n- What: A note is exported.\n- Why: Others use it.\n- How: Export.\n"


def imported(text):
    (draft,), remarks = draft_plans(SourceFile(Path("prose.md"), text), Requirements())
    return yaml.safe_load(draft.text)["cases"][0], draft.text, [remark.message for remark in remarks]


def claimed(lines):
    """The numbers of the criteria that the case claims. `@1` stands for the first."""
    case, _, remarks = imported(CASE + lines.replace("@", "EX-1-AC"))
    owners = [case, *(claim for claim in case["oracle"] if isinstance(claim, dict))]
    names = [name for owner in owners for written in owner.get("requirements", ()) for name in spell_out(written)]
    return sorted({int(name.removeprefix("EX-1-AC")) for name in names}), remarks


ONLY_THE_FIRST = """\
对齐 @1。@2、@3（two remarks）不测。
对齐 @1，@2、@3（two remarks）不测。
对齐 @1、@2 不测。
文件出现，对齐 @1，不覆盖 @2、AC3。
不对齐 @2，对齐 @1。
对齐 @1 至 AC2（AC2 除外）。
对齐 @1（不含 @2）。
除 @2 外，对齐 @1。
对齐 @1。文件出现（@2）。
Covers @1. This case does not cover @2.
Covers @1. No case covers @2.
Covers @1; export-large covers @2.
Covers @1 but not @2.
Covers @1, and @2 is out of scope.
Covers @1, AC2 is not tested.
Covers @1, @2, @3 and @4 need a printer.
Covers @1 to AC2, except AC2.
Covers @1..AC3 (excluding @2 and @3).
Covers @1. ~~It is named, and covers @2.~~
Covers @1. <!-- Covers @2. -->
Covers @1. It is named (@2)."""
BOTH = """\
不显示错误，对齐 @1、@2。
不覆盖已有文件 对齐 @1 至 AC2
对齐：@1 和 @2，不测性能。
文件出现（对齐 @1），名称正确（覆盖 @2）。
No error is shown (covers @1, @2).
It appears, which verifies `@1` and `@2`.
Speed is not tested. This case covers @1/AC2; it is slow."""


@pytest.mark.parametrize("sentence", ONLY_THE_FIRST.splitlines())
def test_an_id_with_no_lead_in_is_listed_and_not_claimed(sentence):
    numbers, remarks = claimed(f"- Oracle: {sentence}")
    assert numbers == [1]
    assert any(remark.startswith("not claimed") and "EX-1-AC2" in remark for remark in remarks)


@pytest.mark.parametrize("sentence", BOTH.splitlines())
def test_the_ids_after_a_lead_in_are_claimed(sentence):
    assert claimed(f"- Oracle: {sentence}") == ([1, 2], [])


@pytest.mark.parametrize(
    "lines",
    [
        "- Requirements: @1 to AC3\n- Oracle: It appears.\n- Not tested: @2, @3",
        "- Requirements: @1. @2 is not tested.\n- Oracle: It appears.",
        "- Why: It covers @1, though @2 is not tested.\n- Oracle: It appears.",
        "- Oracle: It appears (@1).\n  - Requirements: @1",
        "- Oracle: It covers @1.\n  - Not covered:\n    - @2 sorting\n    - @3 filters",
    ],
)
def test_the_rule_is_the_same_in_each_part_of_a_case(lines):
    assert claimed(lines)[0] == [1]


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        ("e2e / live（目录 export/model/，可单独运行）", {"tags": ["e2e"], "live": True}),
        (
            "e2e (slow, on CI (Linux)) / **Live** [needs a key], exclusive",
            {"tags": ["e2e"], "live": True, "exclusive": True},
        ),
        ("e2e (live, needs a key)", {"tags": ["e2e"], "live": True}),
        ("e2e and live - needs a key", {"tags": ["e2e"], "live": True}),
        ("【exclusive】", {"exclusive": True}),
        ("e2e (not live)", {"tags": ["e2e"]}),
    ],
)
def test_a_remark_hides_no_flag_and_is_kept(kind, wanted):
    case, text, _ = imported(f"{CASE}- Type: {kind}")
    assert {key: case[key] for key in ("tags", "live", "exclusive") if key in case} == wanted
    assert f"# Type: {kind}" in text


@pytest.mark.parametrize("kind", ["live preview", "live: no"])
def test_a_flag_that_is_only_mentioned_is_reported(kind):
    case, _, remarks = imported(f"{CASE}- Oracle: Yes.\n- Type: {kind}")
    assert (case["tags"], "live" in case) == ([kind], False)
    assert remarks == [f"`live` is mentioned, and was not set: {kind}"]


@pytest.mark.parametrize(
    "start",
    [
        "• 补充验收：",
        "- 验收标准 2：",
        "- 额外断言：",
        "- **Additional acceptance criteria:** ",
        "- Also check: ",
        "Expected results: ",
        "- Then: ",
        "- Oracle (macOS, Linux): ",
        "- Extra checks:\n  - ",
        "\n#### Additional criteria\n\n- ",
    ],
)
def test_an_extra_criterion_is_a_claim(start):
    case, _, remarks = imported(f"{CASE}- Oracle: It appears.\n{start}It is named (covers EX-1-AC3).")
    first, second = case["oracle"]
    assert (first, second["requirements"], remarks) == ("It appears.", ["EX-1-AC3"], [])
    assert second["that"].endswith("It is named (covers EX-1-AC3).")


def test_a_negative_stays_with_what_it_denies():
    case, _, _ = imported(f"{CASE}- Oracle: None of these shows:\n  - An error\n  - A dialog\n- Must not: crash.")
    assert case["oracle"] == ["None of these shows:\n- An error\n- A dialog", "Must not: crash."]


@pytest.mark.parametrize("lead", ["Forbidden:", "Fail the test if", "Either", "If offline:", "Avoid the following."])
def test_a_list_stays_with_its_lead_in(lead):
    whole = f"{lead}\n- a\n- b"
    assert imported(f"{CASE}- Oracle: {lead}\n  - a\n  - b")[0]["oracle"] == [whole]
    assert imported(f"{CASE}- Oracle:\n  - {lead}\n    - a\n    - b\n  - c")[0]["oracle"] == [whole, "c"]


def test_a_neutral_lead_in_leaves_its_items_claims_and_an_alternative_is_none():
    case, _, _ = imported(f"{CASE}- Oracle: All of these hold:\n  - a\n  - or b\n  - c")
    assert case["oracle"] == ["All of these hold:", "a\n- or b", "c"]


def test_what_is_commented_out_stays_a_comment():
    old = f"<!--\n  - Old (EX-1-AC2).\n\n{CASE}- Oracle: Older.\n-->\n"
    case, text, _ = imported(f"{CASE}- Oracle:\n  - First.\n{old}  - Second.")
    assert (case["oracle"], text.count("- id:"), "# - Oracle: Older." in text) == (["First.", "Second."], 1, True)


def test_a_check_among_the_steps_stays_a_step_and_other_labels_stay_comments():
    case, _, remarks = imported(f"{CASE}  - Check: it is idle.\n  - Close.\n- Oracle: Yes.\n- 验收人：甲")
    assert (case["how"], case["oracle"]) == (["Export.", "Check: it is idle.", "Close."], ["Yes."])
    assert remarks == ["kept as a comment: - 验收人：甲"]


def test_comments_are_reported_once_for_each_label_or_passage_and_lost_ids_one_by_one():
    cases = [f"{CASE}- Oracle: Yes.\n- Priority: P{n}\n  or so\n".replace("export", f"case-{n}") for n in range(80)]
    _, text, remarks = imported("Read this,\nand this.\n\n" + "".join(cases) + "- Priority: see EX-1-AC2\n")
    assert text.count("# - Priority") == 81
    assert remarks == [
        "kept as a comment: Read this, (and 1 more below it)",
        "kept as a comment: - Priority: P0 (and 80 more with the label `Priority`)",
        "only a comment names EX-1-AC2: - Priority: see EX-1-AC2",
    ]


def test_terminal_colours_hide_no_id_and_no_label(tmp_path):
    (tmp_path / "spec.md").write_text("# \x1b[1;32mEX-1\x1b[0m Export\n\x1b[2K\x1b[33m- EX-1-AC1\x1b(B\x1b[m Named\n")
    defined = load_requirements(RequirementsSpec(documents=[str(tmp_path / "spec.md")])).defined
    assert {name: each.title for name, each in defined.items()} == {"EX-1": "Export", "EX-1-AC1": "Named"}
    assert claimed("\x1b[1m- Oracle:\x1b[0m It is named (covers \x1b[32m@1\x1b[0m).") == ([1], [])
