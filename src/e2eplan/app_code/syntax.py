"""The functions in a text of JavaScript or TypeScript. Offsets count UTF-16 code units."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePosixPath

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from e2eplan.app_code.components import COMPONENTS, code_of

_GRAMMARS = {
    **dict.fromkeys([".js", ".mjs", ".cjs", ".jsx"], tree_sitter_javascript.language),
    **dict.fromkeys([".ts", ".mts", ".cts"], tree_sitter_typescript.language_typescript),
    ".tsx": tree_sitter_typescript.language_tsx,
}
_FUNCTIONS = """[(function_declaration) (function_expression) (generator_function_declaration) (generator_function)
    (arrow_function) (method_definition)] @function"""
NAMED_BY = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_NAME_CHARACTERS = 60


def is_script(file: str) -> bool:
    return PurePosixPath(file).suffix.lower() in (*_GRAMMARS, *COMPONENTS)


def in_units(text: str) -> str:
    """The text with each character beyond the BMP as its two surrogates, so that its indexes are JavaScript's."""

    def halves(found: re.Match[str]) -> str:
        high, low = divmod(ord(found[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return text if text.isascii() else re.sub("[\U00010000-\U0010ffff]", halves, text)


class LineIndex:
    def __init__(self, text: str, ends: str = "\n") -> None:
        self.starts = [0, *(found.end() for found in re.finditer(ends, in_units(text)))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column, both from 1."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1


@dataclass(eq=False, slots=True)
class Span:
    """A function."""

    start: int
    end: int
    body_start: int
    body_end: int
    node: Node
    has_braces: bool
    parent: "Span | None" = None
    children: list["Span"] = field(default_factory=list)

    @property
    def inside(self) -> range:
        """Its body, without the braces."""
        return range(self.body_start + self.has_braces, self.body_end - self.has_braces)


@cache
def _grammar(suffix: str) -> tuple[Language, Query]:
    language = Language(_GRAMMARS.get(suffix, tree_sitter_javascript.language)())
    return language, Query(language, _FUNCTIONS)


class Parsed:
    def __init__(self, text: str, file: str = "", only: Sequence[tuple[int, int]] = ()) -> None:
        """The ending of `file` chooses the language. The default is JavaScript. `only` are the stretches to read."""
        self.text, suffix = text, PurePosixPath(file).suffix.lower()
        self._bytes = code = text.encode("utf-16-le", "surrogatepass")
        if suffix in COMPONENTS:
            written, suffix = code_of(self.units, suffix)
            code = written.encode("utf-16-le", "surrogatepass")
        language, query = _grammar(suffix)
        ranges = [Range((0, 2 * start), (0, 2 * end), 2 * start, 2 * end) for start, end in only]
        self.tree = Parser(language, included_ranges=ranges).parse(code, encoding="utf16le")
        self.functions: list[Span] = []  # by their starts
        self.outermost: list[Span] = []
        nodes = QueryCursor(query).captures(self.tree.root_node).get("function", [])
        for node in sorted(nodes, key=lambda node: node.start_byte):
            if body := node.child_by_field_name("body"):
                start, end, body_start, body_end = (at // 2 for at in (*node.byte_range, *body.byte_range))
                self._add(Span(start, end, body_start, body_end, node, body.type == "statement_block"))
        self._starts = [span.start for span in self.functions]

    def _add(self, span: Span) -> None:
        span.parent = _around(self.functions[-1] if self.functions else None, span.start)
        (span.parent.children if span.parent else self.outermost).append(span)
        self.functions.append(span)

    @cached_property
    def units(self) -> str:
        return in_units(self.text)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    def at(self, offset: int) -> Span | None:
        """The innermost function that holds it."""
        index = bisect_right(self._starts, offset)
        return _around(self.functions[index - 1] if index else None, offset)

    def between(self, start: int, end: int | None = None) -> str:
        return self._bytes[2 * start : None if end is None else 2 * end].decode("utf-16-le", "replace")

    def name(self, span: Span) -> str:
        """Its own, or that of what it is assigned or passed to."""
        named = span.node.child_by_field_name("name")
        parent = None if named else span.node.parent
        if parent and parent.type in NAMED_BY:
            named = parent.child_by_field_name(NAMED_BY[parent.type])
        if named:
            return self._words(named).strip("'\"")
        call = parent.parent if parent and parent.type == "arguments" else None
        if parent and call and (called := call.child_by_field_name("function")):
            first = parent.named_children[0]
            subject = f"({self._words(first)})" if first.type == "string" else ""
            return f"{self._words(called.child_by_field_name('property') or called)}{subject} callback"
        return "(anonymous)"

    def _words(self, node: Node) -> str:
        start = node.start_byte // 2
        return " ".join(self.between(start, min(node.end_byte // 2, start + _NAME_CHARACTERS)).split())


def _around(span: Span | None, offset: int) -> Span | None:
    while span and span.end <= offset:
        span = span.parent
    return span
