"""Changes a plan's text so that it says something else. Lines that still say the same stay as they were typed."""

import difflib
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from e2eplan.authoring.recording.yaml_text import Lines, Unsaved
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.source import Map, Position, Seq, plain_data, shown_path
from e2eplan.base.spec import as_list
from e2eplan.base.yaml_file import load_yaml


def edited(path: Path, text: str, wanted: dict[str, Any]) -> str:
    """`text`, saying `wanted`. A sentence that leaves a `how` stays there as a comment."""
    bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    editor, root = _Editor(text), load_yaml(Unsaved(path, text))
    lines = editor.value(root, root.at, wanted, root.at.line - 1, len(editor.lines))
    result = "".join([*editor.lines[: root.at.line - 1], *(lines or ())])
    try:
        if lines is not None and same(load_yaml(Unsaved(path, result)), wanted):
            return bom + result
    except PlanError:
        pass
    cause = "it is written in braces, or an anchor ties this part to another"
    raise UsageError(f"cannot change {shown_path(path)} without touching the rest: {cause}")


def same(one: Any, other: Any) -> bool:
    return _spelling(one) == _spelling(other)


def _spelling(value: Any) -> str:
    return json.dumps(plain_data(value), sort_keys=True)


def _pairs(old: list[str], new: list[str]) -> Iterator[tuple[int | None, int | None]]:
    """In the new order, each item's place before and now. One that has moved or changed has both."""
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    left = [was for kind, start, end, *_ in changes if kind != "equal" for was in range(start, end)]
    moved = {}
    for now in (now for kind, *_, start, end in changes if kind != "equal" for now in range(start, end)):
        if (was := next((was for was in left if old[was] == new[now]), None)) is not None:
            moved[now] = left.pop(left.index(was))
    for _, old_from, old_to, new_from, new_to in changes:
        staying = [was for was in range(old_from, old_to) if was not in moved.values()]
        # A sentence is never changed into a step: it stays above the steps, as a comment.
        gone = [was for was in staying if was in left and old[was].startswith('"')]
        yield from ((was, None) for was in gone)
        others = iter(was for was in staying if was not in gone)
        yield from ((moved[now] if now in moved else next(others, None), now) for now in range(new_from, new_to))
        yield from ((was, None) for was in others)


class _Editor(Lines):
    """Works on ranges of lines. Each method returns the lines that take the place of its range."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.lines[-1] += self.newline * (not self.lines[-1].endswith(("\n", "\r")))

    def value(self, old: Any, at: Position, new: Any, start: int, end: int, key: str = "") -> list[str] | None:
        """None if it cannot be changed in part, and must be written anew."""
        if same(old, new):
            return self.lines[start:end]
        if not (isinstance(old, Map | Seq) and old and new) or old.at != at:  # an alias stands elsewhere
            return None
        if isinstance(old, Map) and isinstance(new, dict) and old.key_at[first := next(iter(old))][:3] == at[:3]:
            return self._mapping(old, new, start, end) if first in new else None
        if isinstance(old, Seq) and isinstance(new, list) and at.text[at.column - 1 :].startswith("-"):
            return self._list(old, new, start, end, key)
        return None

    def _mapping(self, old: Map, new: dict[str, Any], start: int, end: int) -> list[str]:
        starts, indent = [at.line - 1 for at in old.key_at.values()], " " * (old.at.column - 1)
        result, added = self.lines[start : starts[0]], {key: it for key, it in new.items() if key not in old}
        for key, first, after in zip(old, starts, [*starts[1:], end], strict=True):
            last, lead = self.last(first, after, len(indent)), self.lines[first][: len(indent)]
            if added and key == "cases":  # what they share stands above them
                result += self.written(added, lead, indent)
                added = {}
            if key in new:
                changed = self.value(old[key], old.value_at[key], new[key], first, last, key)
                result += changed or [
                    *self._comments_in(first, last, indent),
                    *self._as_comments(as_list(old[key]) if key.lower() == "how" else [], indent),
                    *self.written({key: new[key]}, lead, indent),
                ]
            result += self.written(added, indent, indent) if added and after == end else []
            result += self.lines[last:after]
        return result

    def _list(self, old: Seq, new: list[Any], start: int, end: int, key: str) -> list[str]:
        """An item takes the comments above it along. Those of one that is removed stay where they were."""
        firsts, indent = [at.line - 1 for at in old.value_at], " " * (old.at.column - 1)
        lasts = [self.last(first, after, len(indent)) for first, after in itertools.pairwise([*firsts, end])]
        tops = [self.last(start, firsts[0], len(indent)), *lasts]
        result = self.lines[start : tops[0]]
        for was, now in _pairs(list(map(_spelling, old)), list(map(_spelling, new))):
            if was is not None:
                result += self.lines[tops[was] : firsts[was]]
            if now is None:
                assert was is not None
                result += self._as_comments([old[was]], indent) if key.lower() == "how" else []
            elif was is None:
                result += self.written([new[now]], indent, indent)
            else:
                changed = self.value(old[was], old.value_at[was], new[now], firsts[was], lasts[was])
                result += changed or [
                    *self._comments_in(firsts[was], lasts[was], indent),
                    *self.written([new[now]], indent, indent),
                ]
        return result + self.lines[lasts[-1] : end]

    def _comments_in(self, first: int, last: int, indent: str) -> list[str]:
        """Those of a part that is written anew, as lines to stand above it."""
        text, found, at = "".join(self.lines[first:last]), [], 0
        with suppress(yaml.YAMLError):
            for token in yaml.scan(text):
                found += re.findall(r"#[^\r\n]*", text[at : token.start_mark.index])
                at = max(at, token.end_mark.index)
        return [indent + comment + self.newline for comment in found]

    def _as_comments(self, items: list[Any], indent: str) -> list[str]:
        sentences = (line for item in items if isinstance(item, str) for line in item.splitlines())
        return [f"{indent}# {line}".rstrip() + self.newline for line in sentences]
