"""What a build made of one source, as far as the map tells: which uses of names it left out, and what it added."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from e2eplan.app_code.emptying import end_of_super
from e2eplan.app_code.references import callee_of, is_a_use, names_and_callees, names_in, text_of
from e2eplan.app_code.syntax import Parsed, Span

_NAME = re.compile(r"\s*(?:new )?(\(0, ?)?(#?[\w$]+)")
_WORDS = re.compile(r"#?[\w$]+").findall
_VALUES = re.compile(r"\d.*|true|false|null|void|undefined")
_AROUND_A_CALLEE = ("member_expression", "subscript_expression", "sequence_expression", "parenthesized_expression")
_PARAMETER_PROPERTY = ("accessibility_modifier", "override_modifier", "readonly")


class Stretch(NamedTuple):
    """Of a built script, from one mapping to the next."""

    origin: int
    start: int
    end: int


NewNames = set[tuple[str, str]]  # each name, with what the build calls it where it is not called


class _Call(NamedTuple):
    """What stands in the build where the source calls a name."""

    word: str
    others: list[str] | None  # the other names in the source's call, if the word is called too

    def shows(self, name: str, new_names: NewNames) -> bool:
        """What replaces a call may be mapped to it, so not any word will do."""
        return (name, self.word) in new_names or (
            self.others is not None and not any(it == self.word or (it, self.word) in new_names for it in self.others)
        )


class Use(NamedTuple):
    """Of a name, which the build does not plainly show."""

    name: str
    offset: int
    calls: list[_Call]

    def is_dropped(self, new_names: NewNames) -> bool:
        return not any(call.shows(self.name, new_names) for call in self.calls)


class Placed:
    def __init__(self, source: Parsed, built: Parsed, stretches: list[Stretch]) -> None:
        self._source, self._built = source, built
        self._stretches = sorted(stretches)
        self._origins = [it.origin for it in self._stretches]

    def _from(self, offset: int) -> list[Stretch]:
        """Those that begin at it, or else nearest before it."""
        end = bisect_right(self._origins, offset)
        return self._stretches[bisect_left(self._origins, self._origins[end - 1]) : end] if end else []

    def unclear_uses(self, new_names: NewNames) -> Iterator[Use]:
        """It adds to `new_names`, which only all the sources together make whole."""
        source, built = self._source, self._built.units
        nodes, called = names_and_callees(source)
        names = [(node, start := node.start_byte // 2, source.units[start : node.end_byte // 2]) for node in nodes]
        lasting = {name for _, start, name in names if not source.at(start)} | set(map(source.name, source.functions))
        for node, start, name in names:
            stretches, is_shown = self._from(start), False
            for at in stretches:
                if at.origin == start and (found := _NAME.match(built, at.start, at.end)):
                    is_shown = is_shown or found[2] == name
                    if start not in called:
                        new_names.add((name, found[2]))
            if is_shown or (start not in called and name not in lasting and node.type == "identifier"):
                continue
            traces = [self._trace(it, node, name, callee_of(node) if start in called else None) for it in stretches]
            if True not in traces and not (node.parent and node.parent.type == "export_statement") and is_a_use(node):
                yield Use(name, start, [it for it in traces if isinstance(it, _Call)])

    def _trace(self, at: Stretch, node: Node, name: str, callee: Node | None) -> bool | _Call:
        text, start = self._built.units[at.start : at.end], node.start_byte // 2
        # A coarse map marks only where a line or an unchanged stretch begins.
        if name in text and _WORDS(text).count(name) > _WORDS(self._source.units, at.origin, start).count(name):
            return True
        found = _NAME.match(text)
        if not found or at.origin not in (start, callee and callee.start_byte // 2):
            return False
        if not callee:
            return not _VALUES.fullmatch(found[2])
        if found[1]:  # `(0, a.b)` calls another module's function
            return True
        end = at.start + found.end()
        called = self._built.tree.root_node.descendant_for_byte_range(2 * end - 2, 2 * end)
        while called and (above := called.parent) and above.type in _AROUND_A_CALLEE:
            called = above
        if not (called and callee_of(called)):
            return _Call(found[2], None)
        others = (it for it in names_in(self._source, callee.parent) if it != node)
        return _Call(found[2], [text_of(self._source, it) for it in others])


def has_initialisers(span: Span) -> bool:
    """Whether a compiler may write fields and parameter properties into this constructor."""
    members, parameters = span.node.parent, span.node.child_by_field_name("parameters")
    if not members or not parameters:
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
