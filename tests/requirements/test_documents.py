"""Where an ID is defined, and how plans may name it."""

import json

import pytest

pytestmark = pytest.mark.fast

MARKDOWN = """\
# Notes

REQ-90 is only mentioned here, and so is **REQ-91**.

## 2.1 NOTE-1 Saving

- Acceptance
  - `NOTE-1-AC1` It is written.
  - **NOTE-1-AC3**：笔记仍在, as in OLD-9.
- [x] NOTE-1-AC10 - It is announced.
- UTF-8 is used throughout.
- NOTE-1-AC1/AC3 are checked by hand too.

```
- REQ-92 In a code block.
```

<!--
- REQ-93 In a comment.
-->

| ID | Text |
| --- | --- |
| SET-DATA-SYNC-012 | Sync |
| NOTE-1 | A summary may repeat it |
| See | REQ-94 |

• REQ-7 From a word processor
"""
DEFINED = {
    "NOTE-1": "Saving",
    "NOTE-1-AC1": "It is written.",
    "NOTE-1-AC3": "笔记仍在, as in OLD-9.",
    "NOTE-1-AC10": "It is announced.",
    "SET-DATA-SYNC-012": "Sync",
    "REQ-7": "From a word processor",
}


def set_up(project, document=MARKDOWN, name="spec.md", names="[]", settings=None):
    (project.root / name).write_bytes(document.encode())
    project.write("e2e.yaml", f"requirements: {settings or name}")
    case = f"{{id: a, requirements: {names}, what: A., why: B., how: [Do it.], oracle: [It is done.]}}"
    project.write("plans/plan.yaml", f"cases:\n  - {case}")


def rows(project):
    result = project.e2e("coverage", "--json")
    assert result.status == 0, result
    return json.loads(result.stdout)["requirements"]


def titles(project):
    return {row["id"]: row["title"] for row in rows(project)}


@pytest.mark.parametrize(
    "saved",
    [MARKDOWN, "\ufeff" + MARKDOWN.replace("\n", " \r\n").replace("  - ", "\u00a0\u00a0-\u00a0")],
    ids=["clean", "from-a-word-processor"],
)
def test_markdown_defines_an_id_only_where_a_line_starts_with_it(project, saved):
    set_up(project, saved)
    assert titles(project) == DEFINED


def test_yaml_defines_by_key_by_id_and_by_item(project):
    document = """
    - {ID: REQ-1, Title: One, related: [REQ-9], criteria: [REQ-1-AC1 First, REQ-1-AC2: Second]}
    - REQ-2: {description: Two}
    """
    set_up(project, document, "spec.yaml")
    assert titles(project) == {"REQ-1": "One", "REQ-1-AC1": "First", "REQ-1-AC2": "Second", "REQ-2": "Two"}


def test_an_empty_path_is_the_projects_own_folder(project):
    set_up(project, "# REQ-1 One", settings="''")
    assert titles(project) == {"REQ-1": "One"}


def test_the_pattern_can_be_set(project):
    settings = r"{documents: '*.md', pattern: '^FR\d+$'}"
    set_up(project, "# FR1 One\n- FR1-AC2 Two\n- REQ-3 Three\n- FR4x Four", settings=settings)
    assert titles(project) == {"FR1": "One", "FR1-AC2": "Two"}


@pytest.mark.parametrize(
    ("written", "numbers"), [("AC1..AC10", [1, 3, 10]), ("AC1/AC10", [1, 10]), ("AC3..NOTE-1-AC10", [3, 10])]
)
def test_lists_and_ranges_honour_gaps(project, written, numbers):
    set_up(project, names=f"[NOTE-1-{written}]")
    assert [row["id"] for row in rows(project) if row["links"]] == [f"NOTE-1-AC{number}" for number in numbers]


def test_lint_refuses_what_is_not_defined(project):
    set_up(project, names="[NOTE-1-AC2, SET-DATA-SYNC-12, OLD-9, NOTE-1-AC3..AC1]")
    result = project.e2e("lint")
    assert result.status == 2
    for said in ("are NOTE-1-AC1, NOTE-1-AC3, NOTE-1-AC10", "mean `SET-DATA-SYNC-012`", "`OLD-9`", "runs backwards"):
        assert said in result.output


@pytest.mark.parametrize(
    ("document", "settings", "said"),
    [
        ("# REQ-1 One\n\n# REQ-1 Another", None, ["spec.md:3:", "already defined at spec.md:1"]),
        ("Nothing here.", None, ["e2e.yaml:1:", "defines no ID"]),
        ("# REQ-1", "[spek.md]", ["e2e.yaml:1:", "no requirements document matches `spek.md`"]),
        ("# REQ-1", "{documents: spec.md, elsewhere: {REQ-2: Units.}}", ["e2e.yaml:1:", "`REQ-2`"]),
        ("# REQ-1", "{documents: spec.md, pattern: '('}", ["e2e.yaml:1:", "bad pattern"]),
        ("".join(f"{'  ' * n}- REQ-{n}\n" for n in range(80)), None, ["spec.md:", "nested deeper"]),
    ],
    ids=["repeated", "empty", "missing", "elsewhere", "pattern", "deep"],
)
def test_a_bad_document_is_named_with_its_cause(project, document, settings, said):
    set_up(project, document, settings=settings)
    result = project.e2e("lint")
    assert result.status == 2
    assert all(part in result.output for part in said), result
