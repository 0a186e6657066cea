"""The scripts that sessions have loaded, as they wait in a scratch folder for the process that analyses them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from e2eplan.app_code.finding_maps import download, is_served_here, map_address, map_named_in, place_of_map
from e2eplan.app_code.model import CoverageGap, World
from e2eplan.app_code.own_files import is_a_dependency, path_of, read_text
from e2eplan.app_code.taken import Analysis
from e2eplan.evidence.records import Record
from e2eplan.evidence.writer import to_json, write_whole

_CLAIM, _TEXT, _MAP, _FACTS, _ANALYSIS = ".claim", ".js", ".map", ".facts", ".json"
_AWAITED = ".awaited"  # its source map may yet be fetched from a server


class MapAwaited(Exception):
    """The script cannot be analysed before then."""


class Loaded(NamedTuple):
    url: str  # empty for a sandboxed preload
    world: World
    text: str
    map: Path | None = None  # where a copy of its source map is, if that went with the session

    def kept_map(self) -> str:
        """Raises OSError or MapAwaited."""
        if self.map is None:
            raise FileNotFoundError
        if self.map.with_suffix(_AWAITED).exists():
            raise MapAwaited
        return read_text(self.map)


class Facts(Record):
    url: str
    redacted_url: str
    world: World
    sandbox: Path
    app_folders: list[Path]


def could_be_own(url: str) -> bool:
    """Whether a script of this address is worth reading."""
    if is_a_dependency(url) or url.startswith(("node:", "data:", "blob:", "chrome", "devtools:", "extensions::")):
        return False
    if is_served_here(url) and re.match(r"/@(?!fs/)", urlsplit(url).path):  # Vite's own
        return False
    return "://" in url or path_of(url) is not None


class Inbox:
    """Each script is known by a key, and is put in once in a run."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._tried = folder, set[str]()

    def _file(self, key: str, ending: str) -> Path:
        return self._folder / f"{key}{ending}"

    def has(self, key: str) -> bool:
        return self._file(key, _CLAIM).exists()

    def put(self, key: str, text: str, facts: Facts) -> None:
        with suppress(OSError):  # another worker has it, or else `analysis` says that it is missing
            self._file(key, _CLAIM).touch(exist_ok=False)
            self._file(key, _TEXT).write_bytes(text.encode(errors="surrogatepass"))
            with suppress(OSError, ValueError):  # the analysis says that it cannot be reached
                self._keep_the_map(key, text, facts)
            write_whole(self._file(key, _FACTS), facts.model_dump_json().encode())

    def _keep_the_map(self, key: str, text: str, facts: Facts) -> None:
        script = path_of(facts.url)
        if served_map(facts.url, text):
            self._file(key, _AWAITED).touch()
        elif script and script.is_relative_to(facts.sandbox) and (named := map_address(text, script)):
            self._file(key, _MAP).write_bytes(read_text(place_of_map(named, script)).encode())

    def fetch_map(self, key: str, address: str) -> None:
        """Unless the project had it, and the script has been analysed."""
        with suppress(OSError, ValueError, HTTPException):  # the analysis says that it cannot be reached
            if not self._file(key, _ANALYSIS).exists():
                write_whole(self._file(key, _MAP), download(address))
        self._file(key, _AWAITED).unlink(missing_ok=True)

    def await_no_maps(self) -> None:
        for path in self._folder.glob(f"*{_AWAITED}"):
            path.unlink(missing_ok=True)

    def waiting(self) -> Iterator[tuple[str, Loaded, Facts]]:
        """One that awaits its map comes once before that, as the project may have the map too."""
        for key in [path.stem for path in self._folder.glob(f"*{_FACTS}")]:
            if key in self._tried and self._file(key, _AWAITED).exists():
                continue
            self._tried.add(key)
            facts = Facts.model_validate_json(self._file(key, _FACTS).read_bytes())
            text = self._file(key, _TEXT).read_bytes().decode(errors="surrogatepass")
            yield key, Loaded(facts.url, facts.world, text, self._file(key, _MAP)), facts

    def answer(self, key: str, analysis: Analysis) -> None:
        for ending in (_FACTS, _TEXT, _MAP):
            self._file(key, ending).unlink(missing_ok=True)
        with suppress(OSError):
            write_whole(self._file(key, _ANALYSIS), to_json(analysis.model_dump()))

    def analysis(self, key: str) -> Analysis:
        try:
            return Analysis.model_validate_json(self._file(key, _ANALYSIS).read_bytes())
        except (OSError, ValueError):
            why = "was not yet analysed when the run ended" if self.has(key) else "went away before it could be read"
            return Analysis(gaps=[CoverageGap(why=f"a script {why}")])


def served_map(url: str, text: str) -> str | None:
    """The address of a script's source map, if a server on this machine has it."""
    named = map_named_in(text) if is_served_here(url) else None
    if named and not named.startswith("data:") and is_served_here(address := urljoin(url, named)):
        return address
    return None
