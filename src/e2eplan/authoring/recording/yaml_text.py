"""Writes YAML that reads back as it was given, and adds a case to a plan's text without touching the rest."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from e2eplan.base import limits
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.source import Plain, SourceFile, plain_data, shown_path
from e2eplan.base.yaml_file import load_yaml
from e2eplan.base.yaml_writing import Dumper, style_of

_LINE = re.compile("[^\n\r\x85\u2028\u2029]*(?:\r\n|[\n\r\x85\u2028\u2029]|\\Z)")  # as the YAML parser counts
_LOOSE_ENDS = re.compile(r"\n\n\Z|\A\s")  # a block with these could not be put among other lines
LISTS_OF_STEPS = ("how", "oracle", "expect", "prepare", "setup", "do", "else", "turns", "fixtures", "routes", "tools")
_ONE_LINE = 80


class Unsaved(SourceFile):
    """Text that is in no file, so its line numbers would mean nothing to the caller."""


class Lines:
    """Those of a plan's text, with their ends."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = list(filter(None, _LINE.findall(text)))
        self.newline = "\r\n" if self.lines[0].endswith("\r\n") else "\n"

    def last(self, first: int, after: int, indent: int) -> int:
        """Where a part ends. Blank lines, and comments that are not indented into it, lie between parts."""
        while after - 1 > first and re.match(rf"\s*\Z| {{0,{indent}}}#", self.lines[after - 1]):
            after -= 1
        return after

    def written(self, value: Any, indent: str) -> list[str]:
        return [(indent + line if line else "") + self.newline for line in dump(value).split("\n")[:-1]]


def read_value(value: Any) -> Any:
    """An argument that is YAML text, or JSON data, in one form: numbers, booleans and null are Plain."""
    return load_yaml(Unsaved(Path("argument"), value)) if isinstance(value, str) else _from_json(value, 0)


def _from_json(value: Any, depth: int) -> Any:
    if depth > limits.NESTING:
        raise UsageError(f"the value is nested deeper than {limits.NESTING} levels")
    if isinstance(value, dict):
        return {key: _from_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_from_json(item, depth + 1) for item in value]
    return value if isinstance(value, str) else Plain(json.dumps(value))


def _has_empty(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is None or any(map(_has_empty, items))


def _scalar(text: str | None) -> yaml.Event:
    if text is None or isinstance(text, Plain):
        return yaml.ScalarEvent(None, None, (True, True), str(text or ""))
    style = '"' if not text or _LOOSE_ENDS.search(text) else style_of(text)
    return yaml.ScalarEvent(None, None, (True, True), str(text), style=style)


def _events(value: Any, *, block: bool) -> Iterator[yaml.Event]:
    if not isinstance(value, dict | list):
        yield _scalar(value)
        return
    flow = not block and len(repr(value)) <= _ONE_LINE and not _has_empty(value)
    if isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=flow)
        yield from (event for item in value for event in _events(item, block=block))
        yield yaml.SequenceEndEvent()
        return
    yield yaml.MappingStartEvent(None, None, True, flow_style=flow)
    for key, item in value.items():
        yield _scalar(key)
        yield from _events(item, block=key in LISTS_OF_STEPS)
    yield yaml.MappingEndEvent()


def _emitted(content: Iterable[yaml.Event]) -> str:
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *content]
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=Dumper, allow_unicode=True, width=2**31)
    return text


def dump(value: Any) -> str:
    return _emitted(_events(value, block=True))


def one_line(value: Any) -> str:
    """In braces, however long it is."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{one_line(key)}: {one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(one_line, value)) + "]"
    listed = [yaml.SequenceStartEvent(None, None, True, flow_style=True), _scalar(value), yaml.SequenceEndEvent()]
    return "" if value is None else _emitted(listed).strip()[1:-1]


def _in_block_style(text: str) -> str:
    """The text with a `-` before each case, if `cases` is written in brackets. Each case stays as it was typed."""
    root: Any = yaml.compose(text, Loader=yaml.CSafeLoader)
    key, cases = next((pair for pair in root.value if pair[0].value == "cases"), (root, root))
    if root.flow_style or not getattr(cases, "flow_style", None):
        return text
    starts = [0, *itertools.accumulate(map(len, _LINE.findall(text)))]
    inner = [mark for case in cases.value for mark in (case.start_mark, case.end_mark)]
    edges = [starts[mark.line] + mark.column for mark in (cases.start_mark, *inner, cases.end_mark)]
    line = ("\r\n" if "\r\n" in text else "\n") + " " * (key.start_mark.column + 2)
    parts = [text[: edges[0]].rstrip()]
    for index, (left, right) in enumerate(itertools.pairwise(edges)):
        if index % 2:
            parts.append(f"{line}- {text[left:right]}")
        else:
            parts += [line + comment for comment in re.findall(r"#[^\r\n]*", text[left:right])]
    return "".join(parts) + text[edges[-1] :]


def with_case(path: Path, text: str, case: dict[str, Any]) -> str:
    """The plan's text with one more case at the end of `cases`, in its own indentation and line ends."""
    bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    before = plain_data(load_yaml(Unsaved(path, text)))
    cannot = UsageError(f"cannot add to {shown_path(path)}: it must have `cases` as a list with `-` before each case")
    if not isinstance(before, dict) or not isinstance(before.get("cases", ""), list | None):
        raise cannot
    try:
        longer = _lengthened(path, _in_block_style(text), case)
        after = plain_data(load_yaml(Unsaved(path, longer), []))
    except (PlanError, yaml.YAMLError):
        raise cannot from None
    if after | {"cases": after["cases"][:-1]} != before | {"cases": before["cases"] or []}:
        raise cannot
    return bom + longer


def _lengthened(path: Path, text: str, case: dict[str, Any]) -> str:
    raw, plan = load_yaml(Unsaved(path, text)), Lines(text)
    cases, lines, first = raw["cases"], plan.lines, raw.key_at["cases"].line
    indent = " " * (raw.key_at["cases"].column + 1 if cases is None else cases.at.column - 1)
    after = min((at.line - 1 for at in raw.key_at.values() if at.line > first), default=len(lines))
    end = plan.last(first - 1, after, len(indent))
    gap = plan.newline * ((not lines[end - 1].endswith(("\n", "\r"))) + bool(cases))
    return "".join([*lines[:end], gap, *plan.written([case], indent), *lines[end:]])
