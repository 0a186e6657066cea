"""Writes YAML that reads back the same under YAML 1.1, which PyYAML writes, and 1.2, which we read."""

import re
from typing import Any

import yaml

from e2eplan.base.source import Plain, unquoted

_NEEDS_ESCAPES = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def style_of(text: str) -> str | None:
    ends_blank = text == "\n" or text.endswith("\n\n")  # after such a block, PyYAML ends the document with `...`
    if isinstance(unquoted(text), Plain) or _NEEDS_ESCAPES.search(text) or ends_blank:
        return '"'
    return "|" if "\n" in text else None


class OneLine(list[Any]):
    """A list that is written as `[a, b]`."""


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)  # a list is indented under its key, as people write it


Dumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style_of(text)))
Dumper.add_representer(OneLine, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def dump_yaml(value: Any, dumper: type[Dumper] = Dumper) -> str:
    return yaml.dump(value, Dumper=dumper, allow_unicode=True, sort_keys=False, width=2**31)


def one_line(value: Any) -> str:
    """A value as a plan has it, in brackets however long it is."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{one_line(key)}: {one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(one_line, value)) + "]"
    if value is None or isinstance(value, Plain):
        return value or ""
    return dump_yaml(OneLine([str(value)])).strip()[1:-1]
