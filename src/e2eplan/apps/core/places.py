"""Names a place in a running script as the app's own `file:line`, through source maps."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from e2eplan.app_code.own_files import OwnFiles, is_a_dependency, path_of

if TYPE_CHECKING:
    from e2eplan.app_code.origins import Origins

_OUR_SCRIPTS = Path(__file__).parents[2]
# In a frame, a path may have spaces. Elsewhere, only a URL or an absolute path without any is taken for a script.
_PLACE = re.compile(
    r"(?:(?<=\()|(?<= at )|(?<= at async )|^at )((?:/|[A-Za-z]:\\).{1,500}?|[a-z][\w+.-]*:\S{1,500}?):(\d+):(\d+)\b"
    r"|(?<![^\s(])((?:/|[a-z][\w+.-]*://)\S{1,500}?):(\d+):(\d+)\b",
    re.MULTILINE,
)
_SECONDS = 8.0


class ScriptPlace(NamedTuple):
    """Lines and columns count from 1, as in a stack. The DevTools protocol counts them from 0."""

    script: str  # a URL or a path
    line: int
    column: int


def _place(found: re.Match[str]) -> ScriptPlace:
    script, line, column = filter(None, found.groups())
    return ScriptPlace(script, int(line), int(column))


def is_internal(script: str) -> bool:
    """Whether it is Node's, Electron's or ours."""
    path = path_of(script)
    return path.is_relative_to(_OUR_SCRIPTS) if path else script.startswith("node:") or ":" not in script


def is_internal_frame(line: str) -> bool:
    found = _PLACE.search(line) if line.lstrip().startswith("at ") else None
    return bool(found and is_internal(_place(found).script))


class Places:
    """Reads nothing until it is asked. The first look at a large map takes a second or two, in a thread."""

    def __init__(self, root: Path, app_folders: Sequence[Path]) -> None:
        self._files = OwnFiles(root, app_folders)

    @cached_property
    def _origins(self) -> "Origins":
        from e2eplan.app_code.origins import Origins  # it takes long to import

        return Origins(self._files)

    async def own(self, where: str | Sequence[ScriptPlace]) -> str | None:
        """Of a V8 stack, the first frame that is no dependency's, or else the first. None if all are internal."""
        frames = map(_place, _PLACE.finditer(where)) if isinstance(where, str) else where
        names = await self._names([frame for frame in frames if not is_internal(frame.script)])
        return min(names.values(), key=is_a_dependency, default=None)

    async def mapped(self, lines: Sequence[str]) -> list[str]:
        """The lines, with each place in them named as `own` would."""
        places = (_place(found) for line in lines for found in _PLACE.finditer(line))
        names = await self._names([place for place in places if not is_internal(place.script)])

        def renamed(found: re.Match[str]) -> str:
            name = names.get(_place(found))
            return "at " * found[0].startswith("at ") + name if name else found[0]

        return [_PLACE.sub(renamed, line) for line in lines]

    async def _names(self, places: list[ScriptPlace]) -> dict[ScriptPlace, str]:
        names = {place: f"{place.script}:{place.line}" for place in places}

        def look_up() -> None:
            for place in places:
                names[place] = self._origins.of(*place)

        if places:
            with suppress(TimeoutError):  # as when the app's own server does not answer
                await asyncio.wait_for(asyncio.to_thread(look_up), _SECONDS)
        return dict(names)
