import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from e2eplan.authoring.importing.drafts import draft_plans
from e2eplan.base.source import SourceFile
from e2eplan.base.yaml_file import load_yaml
from e2eplan.plan.requirement_documents import Requirements

pytestmark = pytest.mark.fast

PROSE = """\
笔记测试计划

1. 基础

note-save

• 测试类型：e2e / live / exclusive
• What：保存
  笔记。
• why：笔记不能丢失。
• How：输入文字；点击保存。
• Oracle：重启后仍在，对齐 NOTE-1-AC1 至 AC4。
• ORACLE：没有错误（对齐 NOTE-1-AC1、AC3）。

2. Counting

count-up

- Priority: P0
- **What:** Add raises the count, which covers NOTE-1 and OLD-9.
- **Why**: It shows `${{ count }}` and: #1 a bug.
* **How:**
  1. Press Add,
     then wait.
  2. reload
- Oracle: 2
"""
SAVE = {
    "id": "note-save",
    "tags": ["e2e"],
    "live": True,
    "exclusive": True,
    "what": "保存笔记。",
    "why": "笔记不能丢失。",
    "how": ["输入文字；点击保存。"],
    "oracle": [
        {"that": "重启后仍在，对齐 NOTE-1-AC1 至 AC4。", "requirements": ["NOTE-1-AC1..AC4"]},
        {"that": "没有错误（对齐 NOTE-1-AC1、AC3）。", "requirements": ["NOTE-1-AC1/AC3"]},
    ],
}


def imported(project, text, out="plans", name="prose.md"):
    project.write("spec.md", "# NOTE-1\n- NOTE-1-AC1\n- NOTE-1-AC3\n- NOTE-1-AC4")
    project.write("e2e.yaml", "requirements: [spec.md]")
    (project.root / name).write_bytes(text.encode())
    result = project.e2e("import", name, "--out", out)
    assert result.status == 0, result
    return result, {path.stem: yaml.safe_load(path.read_bytes()) for path in (project.root / out).glob("*.yaml")}


def test_prose_becomes_plans_that_lint_and_are_todo(project):
    result, plans = imported(project, PROSE)
    assert plans["基础"] == {"title": "1. 基础", "cases": [SAVE]}
    (count,) = plans["counting"]["cases"]
    assert (count["requirements"], count["how"]) == (["NOTE-1"], ["Press Add, then wait.", "reload."])
    assert "prose.md:19: kept as a comment: - Priority: P0" in result.output
    assert "prose.md:20: left as text: unknown requirement `OLD-9`" in result.output
    assert "# - Priority: P0" in (project.root / "plans/counting.yaml").read_text()
    run = project.run()
    assert run.verdicts == {"note-save": "todo", "count-up": "todo"}
    assert run.case("count-up")["why"] == "It shows `${{ count }}` and: #1 a bug."


def test_line_ends_and_blank_lines_change_nothing(project):
    _, clean = imported(project, PROSE)
    _, windows = imported(project, "\ufeff" + PROSE.replace("\n", " \r\n").replace("• ", "•\u00a0"), "windows")
    _, airy = imported(project, re.sub(r"\n(?=[-•*])", "\n\n", PROSE), "airy")
    _, dense = imported(project, PROSE.replace("\n\n", "\n"), "dense", "prose.txt")
    assert clean == windows == airy == dense


def test_gaps_are_filled_and_reported(project):
    text = "### a\n- What: One.\n### a\n- What: Two.\n- Oracle: Yes.\n- What: Three.\n### Signs in, twice\n- How: Go."
    result, plans = imported(project, text)
    assert [case["id"] for case in plans["prose"]["cases"]] == ["a", "a-2", "case", "signs-in-twice"]
    for said in (
        "prose.md:1: `a` has no Oracle",
        "prose.md:3: the id `a` is repeated",
        "prose.md:6: this case has no id",
    ):
        assert said in result.output
    assert project.e2e("lint").status == 0


def test_import_replaces_nothing_and_needs_a_case(project):
    kept = project.write("plans/counting.yaml", "mine")
    project.write("prose.md", PROSE)
    result = project.e2e("import", "prose.md", "--out", "plans")
    assert result.status == 2 and "counting.yaml" in result.output
    assert [path.read_text() for path in kept.parent.iterdir()] == ["mine"]
    result = project.e2e("import", "prose.md", "--out", "other", env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert result.status == 2 and "PYTHONUTF8=1" in result.output
    project.write("empty.md", "# Nothing\n\nJust words.")
    result = project.e2e("import", "empty.md", "--out", "other")
    assert result.status == 2 and "no case" in result.output


def test_the_markdown_of_a_plan_imports_as_the_same_cases(project):
    _, plans = imported(project, PROSE + "- Oracle: A <b> and a_b, *c* \\[d] C:\\\\e stay.\n")
    listed = project.e2e("list", "--markdown")
    assert "<b>" not in listed.stdout
    assert imported(project, listed.stdout, "again")[1] == plans


def test_an_automated_plan_reads_as_prose(project):
    project.write(
        "plans/files.yaml",
        """
        cases:
          - id: writes
            matrix: {n: [1, 2]}
            what: It writes.
            why: It must.
            how: [{write: a.txt, with: a}]
            oracle: [{that: It is there., requirements: [NOTE-1-AC3], expect: [{file: a.txt, equals: a}]}]
        """,
    )
    _, plans = imported(project, project.e2e("list", "--markdown").stdout, "again")
    (case,) = plans["files"]["cases"]
    assert (case["id"], case["how"]) == ("writes", ["`write: a.txt, with: a`"])
    assert case["oracle"] == [{"that": "It is there.", "requirements": ["NOTE-1-AC3"]}]


STARTS = [
    "",
    "# ",
    "### ",
    "- ",
    "  - ",
    "• ",
    "1. ",
    "    ",
    "```",
    "---",
    "- What: ",
    "- **Why**：",
    "How: ",
    "- Oracle: ",
]
STARTS += ["  - Requirements: ", "- Requirements: ", "- Type: ", "- Owner: ", "`", "REQ-1-AC1 至 AC3 "]
LINES = st.lists(st.tuples(st.sampled_from(STARTS), st.booleans(), st.text(max_size=4) | st.just("")), max_size=25)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(LINES)
def test_no_word_is_lost_whatever_the_text(lines):
    words = [f"w{index}w" if has_word else "" for index, (_, has_word, _) in enumerate(lines)]
    body = "\n".join(start + word + noise for (start, _, noise), word in zip(lines, words, strict=True))
    drafts, _ = draft_plans(SourceFile(Path("prose.md"), f"- What: first\n{body}"), Requirements())
    written = "".join(draft.text for draft in drafts)
    assert [word for word in words if word not in written] == []
    for draft in drafts:
        cases = json.loads(json.dumps(load_yaml(SourceFile(Path("plan.yaml"), draft.text))))["cases"]
        assert len({case["id"] for case in cases}) == draft.cases


def test_a_last_sentence_that_ends_in_a_blank_line_gives_a_plan_that_lints(project):
    project.write("cases.md", "- **Oracle**:\n```\n\n")
    assert project.e2e("import", "cases.md", "--out", "plans").status == 0
    assert project.e2e("lint").status == 0
