"""Which functions an edit has changed. It compares two texts as trees, so lines that merely moved do not count."""

import re
from collections.abc import Iterator

from e2eplan.app_code.references import text_of
from e2eplan.app_code.syntax import Parsed, Span

_LOADS = re.compile(r"\b(?:import|require)\s*[.(][^)]*\)")
_WORDS = re.compile(r"[\w$]+")


class Unconfined(Exception):
    """The edit may matter to code that runs none of its functions. The message follows the file's name."""


def changed_functions(old: Parsed, new: Parsed) -> list[Span]:
    """Those of `old` whose bodies differ. A signature belongs to the code around its function. Raises Unconfined."""
    if old.tree.root_node.has_error or new.tree.root_node.has_error:
        raise Unconfined("cannot be parsed")
    if _imports(old) != _imports(new):
        raise Unconfined("changed in what it imports")
    changed = list(_differences(old, new))
    if None in changed or not changed:
        raise Unconfined("changed outside any function")
    return list(filter(None, changed))


def parsed_as_edited(text: str, file: str) -> Parsed:
    return Parsed(text.replace("\r\n", "\n"), file)


def _differences(old: Parsed, new: Parsed) -> Iterator[Span | None]:
    """None stands for the top level."""
    todo: list[tuple[Span | None, Span | None]] = [(None, None)]
    while todo:
        was, now = todo.pop()
        if _own_text(old, was) != _own_text(new, now):
            yield was
        else:
            todo += zip(_inner(old, was), _inner(new, now), strict=True)


def _inner(parsed: Parsed, span: Span | None) -> list[Span]:
    """The functions whose bodies lie directly in its body. One may be a default value in the signature of another."""
    found = [it for it in span.children if it.start >= span.body_start] if span else list(parsed.outermost)
    for function in found:
        found += [it for it in function.children if it.start < function.body_start]
    return sorted(found, key=lambda it: it.body_start)


def _own_text(parsed: Parsed, span: Span | None) -> list[str]:
    """What stands between the bodies of its inner functions."""
    holes = [at for it in _inner(parsed, span) for at in (it.body_start, it.body_end)]
    starts, ends = [span.body_start if span else 0, *holes[1::2]], [*holes[::2], span.body_end if span else None]
    return list(map(parsed.between, starts, ends))


def _imports(parsed: Parsed) -> set[str]:
    """A bundler may run a module at the start for a `require` anywhere, and drops an import whose names go unused."""
    imported, used = set[str](), set[str]()
    for node in parsed.tree.root_node.children:
        words = _WORDS.findall(text_of(parsed, node))
        if node.type != "import_statement":
            used.update(words)
        elif clause := next((part for part in node.children if part.type == "import_clause"), None):
            imported.update(_WORDS.findall(text_of(parsed, clause)))
    return (imported & used) - {"as", "type"} | set(_LOADS.findall(parsed.text))
