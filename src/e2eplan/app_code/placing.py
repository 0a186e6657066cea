"""What a build made of one source, as far as the map tells: which uses of names it left out, and what it added."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from e2eplan.app_code.emptying import end_of_super
from e2eplan.app_code.references import callee_of, is_a_use, names_in, text_of
from e2eplan.app_code.syntax import Parsed, Span

_NAME = re.compile(r"\s*(?:new )?(\(0, ?)?(#?[\w$]+)")
_VALUES = re.compile(r"\d.*|true|false|null|void|undefined")
_AROUND_A_CALLEE = ("member_expression", "subscript_expression", "sequence_expression", "parenthesized_expression")
_PARAMETER_PROPERTY = ("accessibility_modifier", "override_modifier", "readonly")


class Stretch(NamedTuple):
    """Of a built script, from one mapping to the next."""

    origin: int
    start: int
    end: int


class Placed:
    def __init__(self, source: Parsed, built: Parsed, stretches: list[Stretch]) -> None:
        self._source, self._built = source, built
        self._stretches = sorted(stretches)
        self._origins = [it.origin for it in self._stretches]
        self._names = [(it, text_of(source, it)) for it in names_in(source)]

    def _from(self, offset: int) -> list[Stretch]:
        """Those that begin at it, or else nearest before it."""
        end = bisect_right(self._origins, offset)
        return self._stretches[bisect_left(self._origins, self._origins[end - 1]) : end] if end else []

    def new_names(self) -> Iterator[tuple[str, str]]:
        """Each name, with what the build calls it where it is not called."""
        for node, name in self._names:
            for stretch in self._from(start := node.start_byte // 2):
                found = stretch.origin == start and _NAME.match(self._built.between(stretch.start, stretch.end))
                if found and not callee_of(node):
                    yield name, found[2]

    def dropped(self, new_names: set[tuple[str, str]]) -> Iterator[tuple[str, int]]:
        """The name and the offset of each use of which the build shows no trace."""
        lasting = {name for node, name in self._names if not self._source.at(node.start_byte // 2)}
        lasting.update(map(self._source.name, self._source.functions))
        for node, name in self._names:
            start = node.start_byte // 2
            is_a_local_value = node.type == "identifier" and name not in lasting and not callee_of(node)
            is_shown = (self._shows(it, node, name, new_names) for it in self._from(start))
            is_exported = node.parent and node.parent.type == "export_statement"
            if not (is_a_local_value or is_exported or any(is_shown)) and is_a_use(node):
                yield name, start

    def _shows(self, at: Stretch, node: Node, name: str, new_names: set[tuple[str, str]]) -> bool:
        text, start = self._built.between(at.start, at.end), node.start_byte // 2
        if name in text:  # a coarse map marks only where a line or an unchanged stretch begins
            word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
            if len(word.findall(text)) > len(word.findall(self._source.between(at.origin, start))):
                return True
        callee, found = callee_of(node), _NAME.match(text)
        if not found or at.origin not in (start, callee and callee.start_byte // 2):
            return False
        if not callee:
            return not _VALUES.fullmatch(found[2])
        # What replaces a call may be mapped to it, so not any word will do. `(0, a.b)` calls another module's function.
        if found[1] or (name, found[2]) in new_names:
            return True
        end = at.start + found.end()
        called = self._built.tree.root_node.descendant_for_byte_range(2 * end - 2, 2 * end)
        while called and called.parent and called.parent.type in _AROUND_A_CALLEE:
            called = called.parent
        others = (text_of(self._source, it) for it in names_in(self._source, callee.parent) if it != node)
        return bool(called and callee_of(called)) and not any(
            it == found[2] or (it, found[2]) in new_names for it in others
        )


def has_initialisers(source: Parsed, span: Span) -> bool:
    """Whether it is a constructor into which a compiler may write fields and parameter properties."""
    members, parameters = span.node.parent, span.node.child_by_field_name("parameters")
    if source.name(span) != "constructor" or not members or not parameters:
        return False
    return any(it.type.endswith("field_definition") for it in members.children) or any(
        part.type in _PARAMETER_PROPERTY for it in parameters.children for part in it.children
    )


def own_parts(own: Span, built: Span, words: Sequence[tuple[int, int | None]]) -> list[tuple[int, int, bool]]:
    """Those of a built constructor that come from its own body, after `super()`. None if they cannot be told apart.

    `words` are the offsets of the mapped words in it, each with its origin if that is in the same source.
    """
    members = own.node.parent
    assert members
    mine = range(end_of_super(own) or own.inside.start, own.inside.stop)
    of_the_class, parts = range(members.start_byte // 2, members.end_byte // 2), []
    for start, end, is_statement in _parts(built):
        origins = [-1 if origin is None else origin for at, origin in words if start <= at < end]
        if any(it in of_the_class and it not in mine for it in origins):
            if any(it in mine for it in origins):
                return []
        elif origins:
            parts.append((start, end, is_statement))
    return parts


def _parts(built: Span) -> Iterator[tuple[int, int, bool]]:
    """Its statements, or their expressions, which a minifier joins with commas."""
    body = built.node.child_by_field_name("body")
    waiting = body.named_children[::-1] if body else []
    while waiting:
        if (node := waiting.pop()).type in ("expression_statement", "sequence_expression"):
            waiting += node.named_children[::-1]
        elif node.type != "comment":
            yield node.start_byte // 2, node.end_byte // 2, node.parent == body
