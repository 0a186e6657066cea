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
_RETURNS = re.compile(r"\breturn[ \t]*[^\w;}\s]|\breturn[ \t]+\w")
_OF_A_MODULE = re.compile(r"port(?:(?<=\bimport)|(?<=\bexport))(?: +[\w$]|\s*[{*'\"])")


def harmless(target: MutatedScript) -> MutatedScript:
    """The script goes the way of a mutant's, and only gains a space."""
    start = target.edits[0].start
    return target.model_copy(update={"edits": [Edit(start=start, end=start, text=" ")]})


def does_nothing(parsed: Parsed, span: Span) -> bool:
    start, body = end_of_super(span) or span.body_start, statements_of(span)
    ranges = ((max(start, it.start_byte // 2), it.end_byte // 2) for it in body)
    return all(_NOTHING.fullmatch(parsed.between(*its)) for its in ranges)


def gives_a_value(parsed: Parsed, span: Span) -> bool:
    """At a guess."""
    holes = [at for it in span.children if it.start >= span.body_start for at in (it.start, it.end)]
    own = zip([span.body_start, *holes[1::2]], [*holes[::2], span.body_end], strict=True)
    return not span.has_braces or any(_RETURNS.search(parsed.between(*it)) for it in own)


def site_of(script: str, built: Parsed, span: Span) -> Site:
    site = Site(script=script, start=span.start, end=span.end, body_start=span.body_start, body_end=span.body_end)
    site.end_of_super, site.is_empty = end_of_super(span), does_nothing(built, span)
    return site


class Emptier:
    def __init__(self, code: Code, text_of: Callable[[Script], str | None]) -> None:
        """`text_of` gives a script's own text, with no wrapper, if it is known."""
        self._scripts = code.scripts
        self._unedited = cache(lambda name: _unedited(name, code.scripts[name], text_of(code.scripts[name])))

    def targets(self, function: Function) -> list[MutatedScript]:
        """None if it does nothing as it is, or if its own code cannot be told from a compiler's."""
        edits: dict[str, list[Edit]] = {}
        for site in sorted(function.sites, key=lambda site: -site.start):
            if its := _edits(site, self._scripts[site.script].lead):
                edits.setdefault(site.script, []).extend(its)
        return [self._unedited(name).model_copy(update={"edits": its}) for name, its in edits.items()]


def _unedited(name: str, script: Script, text: str | None) -> MutatedScript:
    return MutatedScript(
        script=name,
        world=script.world,
        digest=digest(text) if text else script.digest,
        name="" if script.inline else re.split(r"[/\\]", urlsplit(script.url).path)[-1],
        is_module=not text or script.url.endswith(".mjs") or bool(_OF_A_MODULE.search(text)),
        edits=[],
    )


def _edits(site: Site, lead: int) -> list[Edit]:
    if site.parts is not None:
        return [
            Edit(start=start - lead, end=end - lead, text=f"void({ON_ENTRY}){';' * is_statement}")
            for start, end, is_statement in reversed(site.parts)
        ]
    start, opening = (site.end_of_super, ";") if site.end_of_super else (site.body_start, "{")
    return [] if site.is_empty else [Edit(start=start - lead, end=site.body_end - lead, text=f"{opening}{ON_ENTRY}}}")]


def statements_of(span: Span) -> list[Node]:
    body = span.node.child_by_field_name("body")
    assert body
    return [it for it in body.named_children if it.type != "comment"] if span.has_braces else [body]


def end_of_super(span: Span) -> int | None:
    """Without that call, any constructor would throw."""
    name = span.node.child_by_field_name("name") if span.node.type == "method_definition" else None
    is_constructor = name and (name.text or b"").decode("utf-16-le", "replace").strip("'\"") == "constructor"
    for statement in statements_of(span) if is_constructor else ():
        if call := next(_calls_of_super(statement), None):
            return (call if call.start_byte == statement.start_byte else statement).end_byte // 2
    return None


def _calls_of_super(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        if (node := waiting.pop()).type == "call_expression" and node.children[0].type == "super":
            yield node
        waiting += [child for child in node.named_children if child.type != "class_body"]
