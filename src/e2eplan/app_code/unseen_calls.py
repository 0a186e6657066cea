"""The cases that would have run a function, had the build not dropped or inlined a call that leads to it.

It goes by names alone, so it may find too many.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node

from e2eplan.app_code.components import COMPONENTS
from e2eplan.app_code.emptying import statements_of
from e2eplan.app_code.model import AT_LOAD, Code, Function
from e2eplan.app_code.own_files import read_text
from e2eplan.app_code.references import holders, imports_of, is_a_use, names_in, renamings, text_of
from e2eplan.app_code.syntax import Parsed, is_script

_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")
_SMALL = 3  # the statements of a function that a build may put in place of some of its calls


class UnseenCalls:
    def __init__(self, code: Code, root: Path, old_text: Callable[[str], str | None] = lambda _: None) -> None:
        """`old_text` gives that of a file which has changed since the run."""
        self._code, self._root, self._old_text = code, root, old_text
        self._sources = {file for script in code.scripts.values() if script.mapped for file in script.sources}
        self._parsed, self._leading_to = cache(self._parse), cache(self._names_that_lead_to)

    def cases(self, function: Function, *, for_its_value: bool = False) -> dict[str, str]:
        """Their keys, each with the code that it ran.

        A new effect in a function brings back the dropped calls of any caller. But what it returns today reaches
        further only through callers that are small enough to be inlined.
        """
        names, found = self._names_of(function, for_its_value), {}
        for name, script in self._code.scripts.items():
            if not script.mapped or not names:
                continue
            places = {place for it in names & (script.dropped or {}).keys() for place in (script.dropped or {})[it]}
            unknown = script.dropped is None and function.file in script.sources
            if unknown or any(_loading(file) in names for file in script.sources):
                places.add(AT_LOAD)
            for key, reach in self._code.cases.items():
                if places and name in reach.scripts:
                    if ran := places.intersection(reach.functions):
                        found[key] = self._code.functions[min(ran)].named
                    elif AT_LOAD in places:
                        found[key] = f"the top level of {script.file or script.url}"
        return found

    def _names_of(self, function: Function, for_its_value: bool) -> set[str]:
        """Its own, and those of all that use it, however indirectly."""
        if function.file not in self._sources:
            return set()
        parsed = self._parsed(function.file)
        spans = (it for it in parsed.functions if parsed.lines.place(it.start) == (function.line, function.column))
        names = {function.name, *(name for it in spans for name in holders(parsed, function.file, it.node))}
        waiting = list(names)
        while waiting:
            new = self._leading_to(waiting.pop(), for_its_value) - names
            names |= new
            waiting += new
        return names

    def _names_that_lead_to(self, name: str, for_its_value: bool) -> set[str]:
        uses, others = self._index
        names = set(others.get(name, ()))
        for file, node in uses.get(name, ()):
            parsed = self._parsed(file)
            caller = parsed.at(node.start_byte // 2)
            if is_a_use(node) and not (for_its_value and caller and len(statements_of(caller)) > _SMALL):
                names.update(its := list(holders(parsed, file, node)))
                if file not in self._sources and not (its and caller):
                    names.add(_loading(file))
        return names

    @cached_property
    def _index(self) -> tuple[dict[str, list[tuple[str, Node]]], dict[str, set[str]]]:
        """By name, where it stands, and what else it is called. No map lists a module that was dropped whole."""
        uses: dict[str, list[tuple[str, Node]]] = {}
        others: dict[str, set[str]] = {}
        files, known = sorted(self._sources), set(self._sources)
        for file in files:
            parsed = self._parsed(file)
            for node in names_in(parsed):
                uses.setdefault(text_of(parsed, node), []).append((file, node))
            for old, new in renamings(parsed, file):
                others.setdefault(old, set()).add(new)
            for module in (it for path in imports_of(parsed, file) for it in self._files_for(path)):
                if module not in self._sources:
                    others.setdefault(_loading(module), set()).add(_loading(file))
                if module not in known:
                    known.add(module)
                    files.append(module)
        return uses, others

    def _files_for(self, path: str) -> Iterator[str]:
        stem = path.rpartition(".")[0] if is_script(path) else path
        files = [f"{start}{ending}" for start in (stem, f"{path}/index") for ending in _ENDINGS]
        files += [path] * path.endswith(COMPONENTS)
        return (file for file in files if (self._root / file).is_file())

    def _parse(self, file: str) -> Parsed:
        with suppress(OSError):
            return Parsed(self._old_text(file) or read_text(self._root / file), file)
        return Parsed("")


def _loading(file: str) -> str:
    """Stands among the names for the top level of a module."""
    return f"loading {file}"
