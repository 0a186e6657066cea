"""Runs the manual's examples, and follows its links.

A YAML block with a top-level `cases` is a plan that must pass. A block that starts with `# some/path` is that file.
"""

import re
import shutil

import pytest
from harness import REPOSITORY, TESTS

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
FOR_CONTRIBUTORS = [REPOSITORY / "CONTRIBUTING.md", REPOSITORY / "fixtures" / "workbench" / "README.md"]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def is_plan(language, text):
    return language == "yaml" and re.search("^cases:", text, re.MULTILINE)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if any(is_plan(*block) for block in blocks(p))], ids=lambda p: p.name
)
def test_the_examples_pass(project, page):
    shutil.copytree(TESTS / "samples/members", project.root / "members")
    plans = []
    for number, (language, text) in enumerate(blocks(page)):
        named = re.match(r"(?:#|//) ([\w./-]+\.\w+)\n", text)
        if is_plan(language, text):
            plans.append(project.write(named[1] if named else f"plans/example-{number}.yaml", text))
        elif named:
            project.write(named[1], text[named.end() :])
    result = project.run(*plans, env={"PASSWORD": "correct-horse-battery"})
    assert result.status == 0, result
    assert any(case["verdict"] == "passed" for case in result.run["cases"])


@pytest.mark.parametrize("page", PAGES + FOR_CONTRIBUTORS, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`(?!\])", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        titles = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.is_file() else []
        anchors = {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}
        if not target.exists() or anchor not in anchors:
            broken.append(f"{name}#{anchor}")
    assert broken == []
