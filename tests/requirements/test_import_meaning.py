"""An imported case means what its prose says."""

from pathlib import Path

import pytest
import yaml

from e2eplan.base.source import SourceFile
from e2eplan.plan.requirement_documents import Requirements, RequirementsSpec, load_requirements
from e2eplan.plan.requirement_ids import spell_out
from e2eplan.prose.drafts import draft_plans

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


DISCLAIMERS = """\
It appears (@1). This case does not test @2.
It appears (@1); @2 is not tested here.
It appears (@1). @2, @3 and @4 aren't covered.
It appears (@1). We don't check @2, @3 or @4.
Covers @1 but not @2.
Covers @1, not @2.
Covers @1, and @2 is out of scope.
Covers @1, AC2 is not tested.
It appears (@1; @2 is covered by unit tests).
It appears (@1) but sorting (@2) is not tested.
Sorting (@2) and filters (@3) are not tested. It appears (@1).
It appears (@1). Sorting is not tested (@2).
It appears (@1). Not covered: sorting (@2), filters (@3).
It appears (@1). Out of scope: @2.
It appears (@1). @2 (not tested here).
It appears (@1). @2, which is tested elsewhere, needs a printer.
It appears (@1). Neither @2 nor @3 is verified.
It appears (@1). This case does not verify the name (@2).
It appears (@1). The name is not checked by this test (@2).
It does not test @2, only @1.
It appears (@1), without testing @2.
It appears (@1). @2 is left to another case.
It appears (@1). Skips @2.
It appears (@1). @2: N/A
Covers @1 to AC2, except AC2.
Covers @1..AC3 (excluding @2 and @3).
It appears (@1). ~~It is named (@2).~~
It appears (@1). <!-- @2 -->
It appears (@1). @2 is covered by export-large.
It appears (@1). @2 can't be automated.
It appears (@1). This case makes no claim about @2.
It appears (@1). @2 remains unverified.
对齐 @1。@2 由 export-large 覆盖。
对齐 @1。本用例不对 @2 做断言。
对齐 @1。@2 需人工验证。
文件出现，对齐 @1。本用例不测 @2。
文件出现，对齐 @1，不覆盖 @2、AC3。
文件出现（@1），@2 不在本用例范围内。
文件出现（@1）；@2 由单元测试覆盖。
文件出现（@1）。@2 暂不验证。
文件出现（@1）。@2 不在本用例检查。
文件出现（@1）。排序（@2）不测。
文件出现（@1）。本用例不验证排序（@2）。
文件出现（@1）。未覆盖：@2，@3。
文件出现（@1）。@2 见其他用例。
文件出现（@1）。与 @2 无关。
不测 @2，只测 @1。
对齐 @1 至 AC2（AC2 除外）。
对齐 @1（不含 @2）。
除 @2 外，对齐 @1。
对齐 @1 而非 @2。"""
CLAIMS = """\
No error is shown (@1).
The app does not crash, as @1 asks.
The box is not checked (@1).
The button is not covered by the dialog (@1).
An address that is not verified is refused (@1).
The export does not include drafts (@1).
All notes except drafts are listed (@1).
Hidden files are skipped (@1).
It appears (@1); speed is not tested.
It appears (@1), though speed is not tested.
It appears (speed is not tested), as @1 asks.
@1 holds: the file is not empty.
@1: no dialog is shown.
@1 does not allow a second export.
Verifies @1: the dialog does not appear.
@1 is covered by this case.
The path is outside the scope of the workspace (@1).
An untested connection shows a warning (@1).
不覆盖已有文件 对齐 @1。
不显示错误，对齐 @1。
未验证的用户不能登录（@1）。
不覆盖已有文件（@1）。
导出不包含草稿，对齐 @1。
笔记被删除 @1。
文件出现（@1），不测性能。
不测性能，文件出现，对齐 @1。"""


@pytest.mark.parametrize("sentence", DISCLAIMERS.splitlines())
def test_an_id_that_is_said_not_to_be_tested_is_not_claimed(sentence):
    numbers, remarks = claimed(f"- Oracle: {sentence}")
    assert numbers == [1]
    assert any(remark.startswith("not claimed") and "EX-1-AC2" in remark for remark in remarks)


@pytest.mark.parametrize("sentence", CLAIMS.splitlines())
def test_a_negative_about_the_product_keeps_its_id(sentence):
    assert claimed(f"- Oracle: {sentence}") == ([1], [])


@pytest.mark.parametrize(
    "lines",
    [
        "- Requirements: @1 to AC3\n- Oracle: It appears.\n- Not tested: @2, @3",
        "- Why: It matters (@1), though @2 is not tested.\n- Oracle: It appears.",
        "- Oracle: It appears (@1).\n  - Not covered:\n    - @2 sorting\n    - @3 filters",
    ],
)
def test_a_disclaimer_counts_wherever_it_stands_in_the_case(lines):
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
    case, _, remarks = imported(f"{CASE}- Oracle: It appears.\n{start}It is named (EX-1-AC3).")
    first, second = case["oracle"]
    assert (first, second["requirements"], remarks) == ("It appears.", ["EX-1-AC3"], [])
    assert second["that"].endswith("It is named (EX-1-AC3).")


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
    assert claimed("\x1b[1m- Oracle:\x1b[0m It is named (\x1b[32m@1\x1b[0m).") == ([1], [])
