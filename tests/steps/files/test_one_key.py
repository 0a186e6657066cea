"""One key of a data file changes, and every other character stays."""

import pytest

from e2eplan.steps.files.one_key import with_key_set

JSONC = '{\n\t// about a\n\t"a": {"b":1}, /* c */\n\t"url": "http://x" // last\n}\n'
YAML = "# top\na:\n  b: 1  # one\n  list:\n  - x\n  - y  # why\n\n# about c\nc: |\n  text\n\nd:\n"
TOML = '# top\n[a]\nb = 1  # one\n\n[c]\nd = "x"\n'


@pytest.mark.parametrize(
    ("kind", "text", "key", "value", "old", "new"),
    [
        ("json", JSONC, "a.b", "é", '"b":1', '"b":"é"'),
        ("json", JSONC, "a.c.d", None, '"b":1', '"b":1, "c": {"d": null}'),
        ("json", JSONC, "e", [1], '" // last\n', '", // last\n\t"e": [1]\n'),
        ("json", '{\r\n  "a": 1\r\n}', "b", 2, "1\r\n", '1,\r\n  "b": 2\r\n'),
        ("json", "{}", "a", True, "{}", '{"a": true}'),
        ("yaml", YAML, "a.b", "no", "b: 1", 'b: "no"'),
        ("yaml", YAML, "a.list.1", 2, "- y", "- 2"),
        ("yaml", YAML, "a.list", [], "list:\n  - x\n  - y", "list: []"),
        ("yaml", YAML, "a.on", 2, "# why\n", '# why\n  "on": 2\n'),
        ("yaml", YAML, "c", 2, "|\n  text", "2"),
        ("yaml", YAML, "d", 2, "d:\n", "d: 2\n"),
        ("yaml", "a: &x 1\nb: *x\n", "c", 2, "*x\n", "*x\nc: 2\n"),
        ("yaml", "# none yet\n", "a", 1, "yet\n", 'yet\n{"a": 1}\n'),
        ("toml", TOML, "a.b", 2, "b = 1", "b = 2"),
        ("toml", TOML, "c.e", True, '"x"\n', '"x"\ne = true\n'),
    ],
)
def test_only_that_key_changes(kind, text, key, value, old, new):
    assert text.count(old) == 1
    assert with_key_set(text, kind, key.split("."), value) == text.replace(old, new)


@pytest.mark.parametrize(
    ("kind", "text", "key", "says"),
    [
        ("yaml", "a: &x {b: 1}\nc: *x\n", "a.b", "other keys too"),
        ("yaml", "a: &x {b: 1}\nc: *x\n", "c.b", "other keys too"),
        ("json", '{"a": 1}', "a.b", "no mapping"),
        ("json", '{"a": [1]}', "a.1", "no such item"),
        ("json", '{"a": ', "a", "not valid JSON"),
        ("toml", "a = 1", "a.b", "no mapping"),
    ],
)
def test_what_cannot_be_done_is_refused(kind, text, key, says):
    with pytest.raises(ValueError, match=says):
        with_key_set(text, kind, key.split("."), 2)
