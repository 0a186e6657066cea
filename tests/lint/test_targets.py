"""Test ids that were meant as selectors."""

import pytest
from harness import one_case

from e2eplan.steps.targets.selectors import looks_like_a_selector


@pytest.mark.fast
def test_a_selector_in_place_of_a_test_id_is_refused(project):
    plan = project.write(
        "plan.yaml", "app: {web: app}\n" + one_case("{click: {text: a, in: .row}}", "{hidden: '#error'}")
    )
    result = project.e2e("lint", plan)

    assert result.status == 2, result
    assert "`#error` is read as a test id" in result.output
    assert "`.row` is read as a test id" in result.output


@pytest.mark.fast
def test_what_looks_like_a_selector():
    selectors = [
        "#id",
        ".a",
        "[hidden]",
        "div.error",
        "input[name=a]",
        "ul > li",
        "//p",
        "text=Saved",
        "li:nth-child(2)",
    ]
    test_ids = ["save", "settings.save", "form.name", "row[0]", "row:3", "#12", "button", "src/main.js", "Save all"]
    assert [text for text in selectors + test_ids if looks_like_a_selector(text)] == selectors
