"""Changes a plan's text so that it says something else. Every comment stays, and so does all that says the same."""

import itertools
import json
import re
from pathlib import Path
from typing import Any

import yaml

from e2eplan.authoring.recording.differences import item_pairs, key_pairs, same
from e2eplan.authoring.recording.yaml_text import BLOCKS, Unsaved, dump
from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.source import SILENCE, Map, Plain, Position, Seq, shown_path
from e2eplan.base.spec import as_list
from e2eplan.base.yaml_file import load_yaml
from e2eplan.base.yaml_writing import one_line

_Parts = tuple[list[tuple[int, int]], list[tuple[int | None, str | None]]]  # the old spans; each old place and new text
_LINE = re.compile("[^\n\r\x85\u2028\u2029]*(?:\r\n|[\n\r\x85\u2028\u2029]|\\Z)")  # as the YAML parser counts
_COMMENT = r"[ \t]*#[^\r\n]*"


def edited(path: Path, text: str, wanted: dict[str, Any]) -> str:
    """`text`, saying `wanted`. A sentence that leaves a `how` stays there as a comment."""
    bom, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    root, editor = load_yaml(Unsaved(path, text)), _Editor(text)
    lines = editor.value(root, root.at, wanted, root.at.line - 1, len(editor.lines))
    whole = "".join([*editor.lines[: root.at.line - 1], *(lines or ())])
    for result in (whole.removesuffix(editor.added_end), whole) if lines is not None else ():
        try:
            if same(load_yaml(Unsaved(path, result)), wanted):
                return bom + result
        except PlanError:
            pass
    raise UsageError(f"cannot change {shown_path(path)} without touching the rest: an anchor ties this part to another")


def _lines_of(text: str) -> list[str]:
    """With their ends."""
    return list(filter(None, _LINE.findall(text)))


class _Editor:
    """A block is changed line by line, and what stands in brackets or on one line, character by character."""

    def __init__(self, text: str) -> None:
        self.lines = _lines_of(text)
        self.newline = "\r\n" if self.lines[0].endswith("\r\n") else "\n"
        self.added_end = self.newline * (not text.endswith(("\n", "\r")))
        self.lines[-1] += self.added_end
        self._text, self._starts = text + self.added_end, [0, *itertools.accumulate(map(len, self.lines))]
        self._ends: dict[int, int] = {}  # by its start, of each value that is no block
        self._comments: list[re.Match[str]] = []
        self._survey()

    def _survey(self) -> None:
        comment, brackets, read, begun = re.compile(_COMMENT), [], 0, None
        for token in yaml.scan(self._text, Loader=yaml.CSafeLoader):
            start, end = (self._starts[mark.line] + mark.column for mark in (token.start_mark, token.end_mark))
            self._comments += comment.finditer(self._text, read, start)
            read = max(read, end)
            if isinstance(token, yaml.FlowMappingStartToken | yaml.FlowSequenceStartToken):
                brackets.append(start if begun is None else begun)
            elif isinstance(token, yaml.FlowMappingEndToken | yaml.FlowSequenceEndToken):
                self._ends[brackets.pop()] = end
            elif getattr(token, "style", "") in ("|", ">"):
                self._comments += comment.finditer(self._text, start, self._starts[token.start_mark.line + 1])
            elif isinstance(token, yaml.ScalarToken | yaml.AliasToken):
                self._ends[start if begun is None else begun] = end
            begun = start if isinstance(token, yaml.AnchorToken | yaml.TagToken) else None

    def _offset(self, at: Position) -> int:
        return self._starts[at.line - 1] + at.column - 1

    def _last(self, first: int, after: int, indent: int) -> int:
        """Where a part ends. Blank lines, and comments that are not indented into it, lie between parts."""
        while after - 1 > first and re.match(rf"\s*\Z| {{0,{indent}}}#", self.lines[after - 1]):
            after -= 1
        return after

    def _written(self, value: Any, indent: str) -> list[str]:
        """No lines, if it is empty."""
        return [(indent + line if line else "") + self.newline for line in dump(value).split("\n")[:-1] if value]

    def value(self, old: Any, at: Position, new: Any, start: int, end: int, key: str = "") -> list[str] | None:
        """The lines that take the place of those from `start` to `end`. None if it must be written anew."""
        if same(old, new):
            return self.lines[start:end]
        is_own, begin = getattr(old, "at", None) == at, self._offset(at)  # an alias stands elsewhere
        if self._text[begin] not in "[{" and is_own and new:
            if isinstance(old, Map) and isinstance(new, dict) and self._text[begin] != "&":
                return self._mapping(old, new, start, end)
            if isinstance(old, Seq) and isinstance(new, list) and self._text[begin] == "-":
                return self._list(old, new, start, end, key)
        may_stay = key.lower() not in BLOCKS or (old and all(isinstance(it, dict) for it in as_list(old)))
        written = (
            self._inline(old, at, new) if self._is_bracketed(old, at, new) else self._on_its_line(old, at, new, key)
        )
        if not (may_stay and written):
            return None
        before, after = self._text[self._starts[start] : begin], self._text[self._ends[begin] : self._starts[end]]
        return _lines_of(before + written + after)

    def _on_its_line(self, old: Any, at: Position, new: Any, key: str) -> str:
        """Nothing, if the old value or the new one needs lines of its own."""
        begin = self._offset(at)
        is_block = begin not in self._ends or (isinstance(old, Map | Seq) and self._text[begin] not in "[{*")
        if old is None or is_block or self._comments_between(begin, self._ends[begin]):
            return ""
        if isinstance(new, dict) and not key:
            return ""
        written = self._quoted_alike(begin, new) or dump({"k": new})[2:-1]
        return "" if "\n" in written else written.strip()

    def _mapping(self, old: Map, new: dict[str, Any], start: int, end: int) -> list[str]:
        becomes, added = key_pairs(old, new)
        starts, indent = [old.key_at[key].line - 1 for key in becomes], " " * (old.at.column - 1)
        result = self.lines[start : starts[0]] if starts else self.lines[start:end]
        for (key, name), (first, after) in zip(becomes.items(), itertools.pairwise([*starts, end]), strict=True):
            last = self._last(first, after, len(indent))
            if key == "cases":  # what they share stands above them
                result += self._written(added, indent)
                added = {}
            if name is None:
                result += self._anew(first, last, indent, [])
            elif changed := self.value(old[key], old.value_at[key], new[name], first, last, key):
                typed = changed[0][len(indent) :]
                typed = typed if name == key else one_line(name) + typed[old.key_at[key].length :]
                result += [indent + typed, *changed[1:]]
            else:
                result += self._as_comments(as_list(old[key]), indent) if key.lower() == "how" else []
                result += self._anew(first, last, indent, self._written({name: new[name]}, indent))
            if after == end:
                result += self._written(added, indent)
                added = {}
            result += self.lines[last:after]
        result += self._written(added, indent)
        top = old.at.line - 1  # it may begin with the `-` of a list
        head = next(index for index in range(top - start, len(result)) if result[index].strip()[:1] not in ("", "#"))
        result[head] = self.lines[top][: len(indent)] + result[head][len(indent) :]
        return result

    def _list(self, old: Seq, new: list[Any], start: int, end: int, key: str) -> list[str]:
        """An item takes the comments above it along. Those of one that is removed stay where they were."""
        indent = " " * (old.at.column - 1)
        firsts = [
            next(line for line in range(at.line - 1, -1, -1) if self.lines[line][len(indent) :].startswith("-"))
            for at in old.value_at
        ]
        lasts = [self._last(first, after, len(indent)) for first, after in itertools.pairwise([*firsts, end])]
        tops = [self._last(start, firsts[0], len(indent)), *lasts]
        result = self.lines[start : tops[0]]
        for was, now in item_pairs(old, new):
            if was is None:
                assert now is not None
                result += [self.newline] * (key == "cases") + self._written([new[now]], indent)
                continue
            first, last = firsts[was], lasts[was]
            result += self.lines[tops[was] : first]
            if now is None:
                sentences = self._as_comments([old[was]], indent) if key.lower() == "how" else []
                result += self._anew(first, last, indent, sentences)
            else:
                changed = self.value(old[was], old.value_at[was], new[now], first, last)
                result += changed or self._anew(first, last, indent, self._written([new[now]], indent))
        return result + self.lines[lasts[-1] : end]

    def _comments_between(self, start: int, end: int) -> list[re.Match[str]]:
        return [comment for comment in self._comments if start <= comment.start() < end]

    def _anew(self, first: int, last: int, indent: str, lines: list[str]) -> list[str]:
        """`lines`, with the comments of those that they replace. One at the end of the first line stays there."""
        above: list[str] = []
        below: list[str] = []
        for line in range(first, last):
            comment = next(iter(self._comments_between(self._starts[line], self._starts[line + 1])), None)
            if comment is None or comment.start() > self._starts[line]:  # the line has more than a comment
                above, below = above + below, []
            if comment is None or (not lines and SILENCE.search(comment[0])):  # or it would silence the next step
                continue
            if comment.start() == self._starts[line]:
                below.append(self.lines[line])
            elif line == first and lines:
                lines = [lines[0].rstrip("\r\n") + comment[0] + self.newline, *lines[1:]]
            else:
                above.append(indent + comment[0].lstrip() + self.newline)
        return [*above, *lines, *below]

    def _as_comments(self, items: list[Any], indent: str) -> list[str]:
        sentences = (line for item in items if isinstance(item, str) for line in item.splitlines())
        return [f"{indent}# {line}".rstrip() + self.newline for line in sentences]

    def _quoted_alike(self, begin: int, new: Any) -> str:
        """Text in the quotes that the old text had, if it had any."""
        if not isinstance(new, str) or isinstance(new, Plain) or not new.isprintable():
            return ""
        quoted = {'"': json.dumps(new, ensure_ascii=False), "'": "'" + new.replace("'", "''") + "'"}
        return quoted.get(self._text[begin], "")

    def _is_bracketed(self, old: Any, at: Position, new: Any) -> bool:
        opening = "{" if isinstance(new, dict) else "[" if isinstance(new, list) else None
        return bool(old) and self._text[self._offset(at)] == opening

    def _inline(self, old: Any, at: Position, new: Any) -> str:
        """What takes the place of a value that is in brackets, or is a part of one."""
        begin = self._offset(at)
        end = self._ends[begin]
        if same(old, new):
            return self._text[begin:end]
        if not self._is_bracketed(old, at, new):
            return self._kept_comments(begin, end, at) + (self._quoted_alike(begin, new) or one_line(new))
        spans, items = self._pairs_in(old, new) if isinstance(old, Map) else self._items_in(old, new)
        edges = [begin + 1, *(edge for span in spans for edge in span), end - 1]
        gaps = [self._text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
        # Each gap stays where it is, for the sake of its comments and line breaks, and only its comma is set anew.
        result, has_item, unused = self._text[begin], False, gaps[:-1]
        for was, written in items:
            gap = ", " if was is None else unused.pop(0)
            if written is None:
                assert was is not None
                result += (_without_comma(gap) if "#" in gap else "") + self._kept_comments(*spans[was], at)
                continue
            if has_item != ("," in re.sub(_COMMENT, "", gap)):
                gap = "," + (gap or " ") if has_item else _without_comma(gap).removeprefix(" " * ("#" not in gap))
            result, has_item = result + gap + written, True
        return result + (gaps[-1] if has_item else _without_comma(gaps[-1])) + self._text[end - 1]

    def _kept_comments(self, begin: int, end: int, at: Position) -> str:
        return "".join(f" {it[0].lstrip()}{self.newline}{' ' * at.column}" for it in self._comments_between(begin, end))

    def _items_in(self, old: Seq, new: list[Any]) -> _Parts:
        def written(was: int | None, now: int) -> str:
            return one_line(new[now]) if was is None else self._inline(old[was], old.value_at[was], new[now])

        spans = [(begin := self._offset(at), self._ends[begin]) for at in old.value_at]
        return spans, [(was, None if now is None else written(was, now)) for was, now in item_pairs(old, new)]

    def _pairs_in(self, old: Map, new: dict[str, Any]) -> _Parts:
        (becomes, added), spans, items = key_pairs(old, new), [], list[tuple[int | None, str | None]]()
        for was, (key, name) in enumerate(becomes.items()):
            begin, middle = self._offset(old.key_at[key]), self._offset(old.value_at[key])
            spans.append((begin, middle if old[key] is None else self._ends[middle]))
            if name is None:
                items.append((was, None))
            elif old[key] is None:
                is_same = name == key and new[name] is None
                items.append((was, self._text[begin:middle] if is_same else one_line({name: new[name]})[1:-1]))
            else:
                label = self._text[begin : self._ends[begin]] if name == key else one_line(name)
                colon = self._text[self._ends[begin] : middle]
                items.append((was, label + colon + self._inline(old[key], old.value_at[key], new[name])))
        return spans, items + [(None, one_line({key: it})[1:-1]) for key, it in added.items()]


def _without_comma(gap: str) -> str:
    return re.sub(f"({_COMMENT})|,", lambda found: found[1] or "", gap)
