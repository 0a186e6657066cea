"""The edits that empty a function in the scripts where it stands."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import urlsplit

from tree_sitter import Node

from e2eplan.app_code.model import Code, Function, Script, Site, digest
from e2eplan.app_code.mutation import ON_ENTRY, Edit, MutatedScript
from e2eplan.app_code.syntax import Parsed, Span

_NOTHING = re.compile(r"(return|undefined|void 0|return (undefined|void 0)|['\"]use strict['\"])?;?")


def harmless(target: MutatedScript) -> MutatedScript:
    """The script goes the way of a mutant's, and only gains a space."""
    start = target.edits[0].start
    return target.model_copy(update={"edits": [Edit(start=start, end=start, text=" ")]})


def does_nothing(parsed: Parsed, span: Span) -> bool:
    start, body = end_of_super(span) or span.body_start, statements_of(span)
    ranges = ((max(start, it.start_byte // 2), it.end_byte // 2) for it in body)
    return all(_NOTHING.fullmatch(parsed.between(*its)) for its in ranges)


class Emptier:
    def __init__(self, code: Code, text_of: Callable[[Script], str | None]) -> None:
        """`text_of` gives a script's own text, with no wrapper, if it is known."""
        self._scripts = code.scripts
        self._parsed = cache(lambda name: Parsed(text) if (text := text_of(code.scripts[name])) else None)

    def targets(self, function: Function) -> list[MutatedScript]:
        """None if it does nothing as it is, or if its own code cannot be told from a compiler's."""
        edits: dict[str, list[Edit]] = {}
        for site in sorted(function.sites, key=lambda site: -site.start):
            if its := self._edits(site):
                edits.setdefault(site.script, []).extend(its)
        return [self._target(name, its) for name, its in edits.items()]

    def _target(self, name: str, edits: list[Edit]) -> MutatedScript:
        script, parsed = self._scripts[name], self._parsed(name)
        return MutatedScript(
            script=name,
            world=script.world,
            digest=digest(parsed.text) if parsed else script.digest,
            name="" if script.inline else re.split(r"[/\\]", urlsplit(script.url).path)[-1],
            is_module=not parsed or script.url.endswith(".mjs") or _is_module(parsed),
            edits=edits,
        )

    def _edits(self, site: Site) -> list[Edit]:
        lead, parsed = self._scripts[site.script].lead, self._parsed(site.script)
        if site.parts is not None:
            return [
                Edit(start=start - lead, end=end - lead, text=f"void({ON_ENTRY}){';' * is_statement}")
                for start, end, is_statement in reversed(site.parts)
            ]
        start, end, opening = site.body_start - lead, site.body_end - lead, "{"
        span = parsed and parsed.at(site.start - lead)
        if parsed and span:
            if does_nothing(parsed, span):
                return []
            if kept := end_of_super(span):
                start, opening = kept, ";"
        return [Edit(start=start, end=end, text=f"{opening}{ON_ENTRY}}}")]


def statements_of(span: Span) -> list[Node]:
    body = span.node.child_by_field_name("body")
    assert body
    return [it for it in body.named_children if it.type != "comment"] if span.has_braces else [body]


def _is_module(parsed: Parsed) -> bool:
    return any(node.type in ("import_statement", "export_statement") for node in parsed.tree.root_node.children)


def end_of_super(span: Span) -> int | None:
    """Without that call, any constructor would throw."""
    for statement in statements_of(span) if span.node.type == "method_definition" else ():
        if call := next(_calls_of_super(statement), None):
            return (call if call.start_byte == statement.start_byte else statement).end_byte // 2
    return None


def _calls_of_super(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).type == "call_expression" and node.children[0].type == "super":
            yield node
        waiting += [child for child in node.named_children if child.type != "class_body"]
