"""Reads YAML 1.2 into values that keep their positions."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from e2eplan.base import limits
from e2eplan.base.errors import PlanError, Problem
from e2eplan.base.source import Map, Position, Seq, SourceFile, Template, unquoted

_ODD_SPACE = re.compile(r"(?:^ *-?|:)[\xa0\u3000]")
_NUMBER_AFTER_HASH = re.compile(r" #\d\S*")


def read_source(path: Path) -> SourceFile:
    """A text file, or a PlanError that says why it cannot be read."""
    nowhere = Position(SourceFile(path))
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise PlanError(Problem(nowhere, "limit", f"the file is larger than {limits.FILE_BYTES // 2**20} MB"))
        return SourceFile(path, path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PlanError(Problem(nowhere, "missing-file", f"cannot read the file: {error.strerror}")) from None
    except UnicodeDecodeError as error:
        at = nowhere._replace(line=error.object.count(b"\n", 0, error.start) + 1)
        raise PlanError(Problem(at, "syntax", "the file is not UTF-8; save it as UTF-8")) from None


def load_yaml(source: SourceFile, problems: list[Problem] | None = None, *, templates: bool = True) -> Any:
    """The one document in `source`, made of Map, Seq, Plain, Template, str and None.

    Mistakes that still leave it readable go to `problems`; without that list they raise PlanError, as the rest do.
    """
    builder = _Builder(source, templates)
    try:
        for event in yaml.parse(source.text, Loader=yaml.CSafeLoader):
            builder.take(event)
    except yaml.YAMLError as error:
        raise PlanError(*builder.problems, _syntax_problem(source, error)) from None
    except UnicodeDecodeError:  # a tag such as `!%c0%80`, for which the parser gives no place
        raise PlanError(Problem(Position(source), "syntax", "a `!` tag holds bad `%` escapes; quote it")) from None
    if problems is not None:
        problems += builder.problems
    elif builder.problems:
        raise PlanError(*builder.problems)
    return builder.document


def _syntax_problem(source: SourceFile, error: Any) -> Problem:
    if isinstance(error, yaml.reader.ReaderError):
        line = source.text.encode().count(b"\n", 0, error.position) + 1
        return Problem(Position(source, line), "syntax", f"not valid YAML: {error.reason}")
    at = Position(source, error.problem_mark.line + 1, error.problem_mark.column + 1)
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if odd := next((n for n in range(at.line, 0, -1)[:3] if _ODD_SPACE.search(at._replace(line=n).text)), None):
        message += f"; line {odd} has a no-break or full-width space, which YAML does not take for a space"
    elif at.text.startswith("```"):
        message += "; remove the Markdown fence"
    elif "\t" in at.text[: at.column]:
        message += "; indent with spaces, not tabs"
    elif "${{" in at.text and "flow" in (error.context or ""):
        message += '; inside {…} or […], quote an expression: "${{ … }}"'
    elif "mapping values" in error.problem:
        message += "; quote text that holds `: `"
    return Problem(at, "syntax", message)


@dataclass(slots=True)
class _Open:
    """A mapping or list whose end has not come yet."""

    value: Map | Seq
    anchor: str | None
    count_before: int
    key: tuple[str, Position] | None = None
    merged: list[Map] | None = None
    height: int = 1


class _Builder:
    def __init__(self, source: SourceFile, templates: bool) -> None:
        self.source = source
        self.templates = templates
        self.problems: list[Problem] = []
        self.document: Any = None
        self.stack: list[_Open] = []
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self.count = 0

    def take(self, event: Any) -> None:
        kind = type(event)
        if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._close()
            return
        start, end = event.start_mark, event.end_mark
        if not isinstance(event, yaml.NodeEvent):
            return
        length = end.column - start.column if end.line == start.line else 1
        at = Position(self.source, start.line + 1, start.column + 1, length or 1)
        if kind is yaml.AliasEvent:
            self._alias(event.anchor or "", at)
        elif kind is yaml.ScalarEvent:
            self._scalar(event, at)
        else:
            self._refuse_tag(event, at)
            self.stack.append(_Open(Map(at) if kind is yaml.MappingStartEvent else Seq(at), event.anchor, self.count))
            self._grow(1, 0, at)

    def _refuse_tag(self, event: Any, at: Position) -> None:
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self.problems.append(Problem(at, "unquoted", "YAML reads `!` as a tag and drops it; quote the value"))

    def _grow(self, values: int, height: int, at: Position) -> None:
        self.count += values
        if self.count > limits.YAML_VALUES:
            raise PlanError(Problem(at, "limit", f"more than {limits.YAML_VALUES:,} values, with aliases expanded"))
        if len(self.stack) + height > limits.NESTING:
            raise PlanError(Problem(at, "limit", f"nested deeper than {limits.NESTING} levels"))

    def _scalar(self, event: Any, at: Position) -> None:
        self._refuse_tag(event, at)
        value = event.value
        if self.templates and "${{" in value:
            value = Template(value)
            value.at = at
        elif not event.style and event.tag is None:
            value = unquoted(value) if value else None
            if value and (eaten := _NUMBER_AFTER_HASH.match(at.text, at.column + at.length - 1)):
                message = f"YAML drops `{eaten[0].strip()}` as a comment; quote the value, or put a space after `#`"
                self.problems.append(Problem(at, "unquoted", message))
        size = 1 + len(event.value) // 100  # so that aliases cannot multiply a long text for free
        self._grow(size, 0, at)
        if event.anchor:
            self.anchors[event.anchor] = value, size, 0
        self._add(value, at, 0)

    def _alias(self, anchor: str, at: Position) -> None:
        if anchor not in self.anchors:
            raise PlanError(
                Problem(at, "syntax", f"no anchor `&{anchor}` ends before this; quote text that starts with `*`")
            )
        value, size, height = self.anchors[anchor]
        self._grow(size, height, at)
        self._add(value, at, height)

    def _close(self) -> None:
        done = self.stack.pop()
        if isinstance(done.value, Map):
            for other in done.merged or ():
                for key, value in other.items():
                    if key not in done.value:
                        done.value.put(key, value, other.key_at[key], other.value_at[key])
        if done.anchor:
            self.anchors[done.anchor] = done.value, self.count - done.count_before, done.height
        self._add(done.value, done.value.at, done.height)

    def _add(self, value: Any, at: Position, height: int) -> None:
        if not self.stack:
            if self.document is None:
                self.document = value
            elif value is not None:
                self.problems.append(Problem(at, "syntax", "a second YAML document; a file holds one"))
            return
        parent = self.stack[-1]
        parent.height = max(parent.height, height + 1)
        if isinstance(parent.value, Seq):
            parent.value.append(value)
            parent.value.value_at.append(at)
        elif parent.key is None:
            if not isinstance(value, str):
                raise PlanError(Problem(at, "syntax", "a key must be text; an expression is written `${{ … }}`"))
            parent.key = value, at
        else:
            (key, key_at), parent.key = parent.key, None
            self._put(parent, parent.value, key, value, key_at, at)

    def _put(self, parent: _Open, mapping: Map, key: str, value: Any, key_at: Position, at: Position) -> None:
        if key == "<<":
            others = value if isinstance(value, Seq) else [value]
            if not all(isinstance(other, Map) for other in others):
                raise PlanError(Problem(at, "syntax", "`<<` merges a mapping, or a list of mappings"))
            parent.merged = [*(parent.merged or ()), *others]
        elif key in mapping:
            message = f"`{key}` is repeated; it is already on line {mapping.key_at[key].line}"
            self.problems.append(Problem(key_at, "repeated-key", message))
        else:
            mapping.put(key, value, key_at, at)
