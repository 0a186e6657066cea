"""The user's own JavaScript and TypeScript: `file.ts:export`, and the files that those import."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from e2eplan.base.python_code import UserFunction

EXPORT = re.compile(r"(.+\.[cm]?[jt]sx?):([\w$]+(?:\.[\w$]+)?)")
_IMPORT = re.compile(r"""\b(?:require|import|from)[\s(]+['"`]([^'"`\s]+)""")
_ENDINGS = (".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/|,(?=(?:\s|//.*)*[\]}])')


class ScriptFunction(UserFunction):
    spelling, form = EXPORT, "file.ts:function; for code in the page, use `eval`"


class _Aliases(NamedTuple):
    """The `baseUrl` and `paths` of a tsconfig.json."""

    base: Path | None = None
    paths: dict[str, list[str]] = {}
    written_in: Path = Path()

    def places_of(self, name: str) -> Iterator[Path]:
        for pattern, places in self.paths.items():
            if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)"), name):
                yield from ((self.base or self.written_in) / it.replace("*", "".join(found.groups())) for it in places)
        yield from [self.base / name] if self.base else []


def _aliases_in(config: Path, depth: int = 0) -> _Aliases:
    aliases = _Aliases()
    with suppress(OSError, ValueError, AttributeError, TypeError):  # Playwright says what is wrong with it
        data = json.loads(_NOT_JSON.sub(lambda found: found[1] or "", config.read_text(encoding="utf-8-sig")))
        if isinstance(parent := data.get("extends"), str) and depth < 10:
            aliases = _aliases_in(config.parent / f"{parent.removesuffix('.json')}.json", depth + 1)
        if "baseUrl" in (options := data.get("compilerOptions", {})):
            aliases = aliases._replace(base=config.parent / options["baseUrl"])
        if "paths" in options:
            aliases = aliases._replace(paths=dict(options["paths"]), written_in=config.parent)
    return aliases


def _file_at(place: Path) -> Path | None:
    as_typescript = re.sub(r"js(x?)$", r"ts\1", str(place))
    spellings = (str(place), as_typescript, *(f"{place}{index}{end}" for index in ("", "/index") for end in _ENDINGS))
    return next((Path(os.path.realpath(it)) for it in spellings if os.path.isfile(it)), None)


def loaded_by(script: Path) -> set[Path]:
    """The files that it imports at any remove, by a relative path or by an alias of the nearest tsconfig.json."""
    found: set[Path] = set()
    todo = [script]
    while todo:
        path = todo.pop()
        configs = (above / name for above in path.parents for name in ("tsconfig.json", "jsconfig.json"))
        config = next(filter(os.path.isfile, configs), None)
        aliases = _aliases_in(config) if config else _Aliases()
        with suppress(OSError, ValueError):
            for name in _IMPORT.findall(path.read_text(encoding="utf-8", errors="replace")):
                places = [path.parent / name] if name.startswith(".") else aliases.places_of(name)
                if (file := next(filter(None, map(_file_at, places)), None)) and file not in found:
                    found.add(file)
                    todo.append(file)
    return found
