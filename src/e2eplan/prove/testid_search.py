"""Searches an app's files for test ids, which its code may also put together from pieces."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from e2eplan.base import limits
from e2eplan.base.walking import Deadline, is_searchable, walk

# What only speaks of the app: plans, patches, notes and other tests. And what cannot hold a test id.
_NOT_THE_APP = re.compile(
    r"\.(?:ya?ml|md|patch|diff|log|snap|png|jpe?g|gif|webp|ico|icns|woff2?|ttf|mp[34]|webm|zip|node|so|dll|dylib|exe)$"
    r"|\.(?:spec|test|cy)\.\w+$"
)
_HOLE = "\0"
_FILLED_IN = re.compile(r"""\$\{[^{}\n]{1,80}\}|\{\{?[^{}\n"'`;]{1,80}\}\}?|<%=.{1,80}?%>""")
_ADDED_BETWEEN = re.compile(r"""["'`]\s*\+\s*[\w$.?()\[\]]{1,80}\s*\+\s*["'`]""")
_ADDED_AFTER = re.compile(r"""["'`](?:\s*\+|\.concat\()""")
_ADDED_BEFORE = re.compile(r"""\+\s*["'`]""")
_TEMPLATE = re.compile(r"""["'`=]([\w.:/-]{0,100}\0[\w.:/\0-]{0,100})(?=["'`\s>])""")
_OF_VALUES_ALONE = re.compile(r"(?i)test-?id\W[^\n<>]{0,60}?(?:\0[-_.:/]\0|\.join\()")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W_]+")


def unknown_test_ids(wanted: Collection[str], seen: Collection[str], folders: Collection[Path]) -> set[str] | None:
    """Those of `wanted` that no file holds. None if there is no telling, as when the files lack all `seen` ones."""
    search, known = _Search(wanted), _Search(sorted(seen)[:: len(seen) // 50 + 1])
    with suppress(OSError):
        for text in _texts(folders):
            search.read(text)
            if not known.found_any:
                known.read(text)
            if not search.missing:
                return set()
        for text in _texts(_libraries(folders)):
            search.read(text, quoted=True)
        return search.missing if folders and (known.found_any or not seen) else None
    return None


class _Search:
    def __init__(self, ids: Collection[str]) -> None:
        self._words = {name: _WORD.findall(name) for name in ids}
        self._unfound = set(ids)
        self._quoted: set[str] = set()  # words that are a whole string somewhere
        self._joins_values = False

    @property
    def missing(self) -> set[str]:
        def is_joined(name: str) -> bool:
            return self._joins_values and all(word.isdigit() or word in self._quoted for word in self._words[name])

        return {name for name in self._unfound if not is_joined(name)}

    @property
    def found_any(self) -> bool:
        return len(self._unfound) < len(self._words)

    def read(self, text: str, *, quoted: bool = False) -> None:
        """With `quoted`, only a whole string counts, as some library has nearly any word."""
        for name in [name for name in self._unfound if name in text]:
            if _is_quoted(name, text) if quoted else _is_whole(name, text):
                self._unfound.remove(name)
        if quoted or not self._unfound:
            return
        words = {word for name in self._unfound for word in self._words[name] if word in text}
        self._quoted |= {word for word in words if _is_quoted(word, text)}
        text = _with_holes(text)
        self._joins_values |= bool(_OF_VALUES_ALONE.search(text))
        templates = {found for found in _TEMPLATE.findall(text) if any(word in found for word in words)}
        self._unfound -= {name for name in self._unfound for template in templates if _makes(template, name)}


def _is_whole(name: str, text: str) -> bool:
    return bool(re.search(rf"{re.escape(name)}(?![\w-])(?<![\w-].{{{len(name)}}})", text))


def _is_quoted(name: str, text: str) -> bool:
    return any(f"{quote}{name}{quote}" in text for quote in "\"'`")


def _with_holes(text: str) -> str:
    """`"row-" + id` and `row-${id}` both become `"row-HOLE"`."""
    text = _ADDED_BETWEEN.sub(_HOLE, _FILLED_IN.sub(_HOLE, text.replace(_HOLE, " ")))
    return _ADDED_BEFORE.sub(f'"{_HOLE}', _ADDED_AFTER.sub(f'{_HOLE}"', text))


def _makes(template: str, name: str) -> bool:
    """A hole stands for whole words, or `${n}s` would make every plural."""
    pieces = re.split(f"{_HOLE}+", template)
    if not set(_WORD.findall(" ".join(pieces))) <= set(_WORD.findall(name)):
        return False
    return bool(re.fullmatch(".*".join(map(re.escape, pieces)), name))


def _texts(folders: Iterable[Path]) -> Iterator[str]:
    def enters(folder: Path) -> bool:
        return folder.name not in ("node_modules", ".git", ".e2e") and is_searchable(folder)

    for folder in folders:
        for path in walk(folder, Deadline(limits.WALK_SECONDS), enters, follow_links=True):
            if path.is_file() and not _NOT_THE_APP.search(path.name):
                yield from _parts(path)


def _parts(path: Path) -> Iterator[str]:
    """A package's archive may be too large to read whole."""
    with path.open(encoding="utf-8", errors="replace") as file:
        tail = ""
        while part := file.read(2**22):
            yield tail + part
            tail = part[-1000:]


def _libraries(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        with suppress(OSError, ValueError, KeyError, TypeError):
            for name in json.loads((folder / "package.json").read_bytes())["dependencies"]:
                places = (above / "node_modules" / name for above in (folder, *folder.parents))
                yield from [place for place in places if place.is_dir()][:1]
