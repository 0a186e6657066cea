"""Reads values from YAML or JSON, and writes YAML that reads back as it was given."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from e2eplan.base import limits
from e2eplan.base.errors import UsageError
from e2eplan.base.source import Plain, SourceFile, values_in
from e2eplan.base.yaml_file import load_yaml
from e2eplan.base.yaml_writing import Dumper, style_of

_LOOSE_ENDS = re.compile(r"\n\n\Z|\A\s")  # a block with these could not be put among other lines
# What stands under these keys gets a line for each item.
BLOCKS = {"cases", "how", "oracle", "expect", "prepare", "setup", "do", "else", "turns", "fixtures", "routes", "tools"}
_ONE_LINE = 80


class Unsaved(SourceFile):
    """Text that is in no file, so its line numbers would mean nothing to the caller."""

    def __init__(self, path: Path, text: str = "") -> None:
        super().__init__(path, text.removeprefix("\ufeff"))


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


def _scalar(text: str | None) -> yaml.Event:
    if text is None or isinstance(text, Plain):
        return yaml.ScalarEvent(None, None, (True, True), str(text or ""))
    style = '"' if not text or _LOOSE_ENDS.search(text) else style_of(text)
    return yaml.ScalarEvent(None, None, (True, True), str(text), style=style)


def _events(value: Any, *, block: bool) -> Iterator[yaml.Event]:
    if not isinstance(value, dict | list):
        yield _scalar(value)
        return
    flow = not block and len(repr(value)) <= _ONE_LINE and None not in values_in(value)
    if isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=flow)
        yield from (event for item in value for event in _events(item, block=block))
        yield yaml.SequenceEndEvent()
        return
    yield yaml.MappingStartEvent(None, None, True, flow_style=flow)
    for key, item in value.items():
        yield _scalar(key)
        yield from _events(item, block=key in BLOCKS)
    yield yaml.MappingEndEvent()


def dump(value: Any) -> str:
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *_events(value, block=True)]
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=Dumper, allow_unicode=True, width=2**31)
    return text
