"""Values that never occur, and text that is not read as it looks."""

import pytest
from harness import case_text

ROWS = [
    ("{console: , pick: \"[?level == 'warn']\", length: 0}", "did you mean `warning`"),
    ("{console: , not: {some: {like: {level: ERROR}}}}", "unknown level"),
    ("{console: , pick: '[].level', not: {contains: warn}}", "unknown level"),
    ("{network: , pick: \"[?method == 'post']\", length: 0}", "write `POST`"),
    ("{fixture: api, pick: \"requests[?path == '/a?b=1']\", length: 0}", "has no query"),
    ("{fixture: api, pick: \"requests[?contains(path, '?b')]\", length: 0}", "has no query"),
    ("{expr: '1', equals: 2, if: platform == 'Linux'}", "is never `Linux`"),
    ("{run: [echo, a, '|', grep, b]}", "has no shell"),
    ("{console: , pick: \"[?level == 'warn' || level == 'warning']\", length: 0}", None),
    ("{console: , pick: '[0].level', one_of: [warn, warning], matches: ^w}", None),
    ("{fixture: api, pick: \"requests[?contains(path, 'a') && method == 'GET']\", length: 0}", None),
]


@pytest.mark.fast
def test_lint_tells_of_each_slip_and_of_nothing_else(project):
    head = "app: {electron: ../app}\nfixtures: {api: {http: {routes: {/a: {}}}}}\ncases:\n"
    for index, (probe, _) in enumerate(ROWS):
        project.write(f"plans/row-{index}.yaml", head + case_text("a", expect=probe))
    result = project.e2e("lint")
    for index, (probe, says) in enumerate(ROWS):
        said = "".join(line for line in result.output.splitlines() if f"row-{index}.yaml" in line)
        assert says in said if says else not said, (probe, result)
