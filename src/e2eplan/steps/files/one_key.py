"""Changes one key of a JSON, YAML or TOML text, and leaves all else as it is written."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

import yaml

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//[^\r\n]*|/\*.*?\*/|\t', re.DOTALL)


def with_key_set(text: str, kind: str, keys: Sequence[str], value: Any) -> str:
    """Raises ValueError with the cause. Mappings that are missing on the way are made."""
    if kind == "toml":
        import tomlkit

        document = tomlkit.parse(text)
        _set(document, keys, value)
        return tomlkit.dumps(document)
    try:
        edited = _spliced(text, kind, keys, value)
        wanted = json.loads(json.dumps(_texts_in(text, kind) or {}))  # no two parts of the copy are one
        _set(wanted, keys, _texts_in(_written(value), kind))
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid {kind.upper()}: {' '.join(str(error).split())}") from None
    try:
        if _texts_in(edited, kind) == wanted:
            return edited
    except yaml.YAMLError:
        pass
    raise ValueError("that would change other keys too, as an anchor ties them to this one")


def _set(data: Any, keys: Sequence[str], value: Any) -> None:
    first, *rest = keys
    is_there = first in data if isinstance(data, dict) else _is_an_index(first, data)
    if not (is_there or isinstance(data, dict)):
        raise ValueError(f"there is no mapping that could hold `{first}`, and no such item of a list")
    key = first if isinstance(data, dict) else int(first)
    if rest and is_there:
        _set(data[key], rest, value)
    else:
        data[key] = _nested(rest, value)


def _is_an_index(key: str, items: Any) -> bool:
    return isinstance(items, list) and key.isdecimal() and int(key) < len(items)


def _nested(keys: Sequence[str], value: Any) -> Any:
    return reduce(lambda inner, key: {key: inner}, reversed(keys), value)


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Loader(yaml.BaseLoader):
    """Each node has its own place in the text, which that of an alias would not."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        is_alias = isinstance(event, yaml.AliasEvent)
        return yaml.ScalarNode("", f"*{event.anchor}", event.start_mark, event.end_mark) if is_alias else node


def _as_yaml(text: str, kind: str) -> str:
    """JSON is YAML, once its comments and tabs have become spaces."""

    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else re.sub(r"[^\r\n]", " ", found[0])

    return _STRING_OR_COMMENT.sub(blanked, text) if kind == "json" else text


def _texts_in(text: str, kind: str) -> Any:
    return yaml.load(_as_yaml(text, kind), yaml.BaseLoader)


def _spliced(text: str, kind: str, keys: Sequence[str], value: Any) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if (node := yaml.compose(_as_yaml(text, kind), _Loader)) is None:
        return text + newline * (text[-1:] not in "\n") + _written(_nested(keys, value)) + newline
    name = None
    for depth, key in enumerate(keys):
        if not isinstance(node, yaml.MappingNode):
            name, node = None, node.value[int(key)] if _is_an_index(key, node.value) else node
        elif pair := next((pair for pair in reversed(node.value) if pair[0].value == key), None):
            name, node = pair
        else:
            is_bare = kind == "yaml" and re.fullmatch(r"[A-Za-z_][\w-]*", key) and yaml.safe_load(key) == key
            entry = f"{key if is_bare else _written(key)}: {_written(_nested(keys[depth + 1 :], value))}"
            return _with_entry(text, node, entry, newline)
    start, end = node.start_mark.index, _end_of(node, text)
    if name and (start == end or (isinstance(node, yaml.CollectionNode) and not node.flow_style)):
        return f"{text[: name.end_mark.index]}: {_written(value)}{text[end:]}"
    return text[:start] + _written(value) + text[end:]


def _with_entry(text: str, mapping: yaml.MappingNode, entry: str, newline: str) -> str:
    if not mapping.value:
        return text[: (end := mapping.end_mark.index - 1)] + entry + text[end:]
    name, last = mapping.value[-1]
    end, before = _end_of(last, text), text[name.start_mark.index - name.start_mark.column : name.start_mark.index]
    line_end = end + len(re.split("[\r\n]", text[end:], maxsplit=1)[0])
    if not mapping.flow_style:
        return text[:line_end] + newline + " " * len(before) + entry + text[line_end:]
    if before.strip() or line_end >= mapping.end_mark.index:
        return f"{text[:end]}, {entry}{text[end:]}"
    rest = text[end:line_end]  # a comment stays with its own key
    return text[:end] + "," * (not rest.lstrip().startswith(",")) + rest + newline + before + entry + text[line_end:]


def _end_of(node: yaml.Node, text: str) -> int:
    """The mark of a block lies after the comments and blank lines that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end_of(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1], text)
    start: int = node.start_mark.index
    return start + len(text[start : node.end_mark.index].rstrip())
