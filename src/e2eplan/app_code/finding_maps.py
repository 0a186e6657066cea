"""Finds the source map of a script, and the user's files that it names."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

from e2eplan.app_code.own_files import OwnFiles, is_a_dependency, parts_of, path_of, read_text, same_text
from e2eplan.app_code.source_map import Source, SourceMap
from e2eplan.base import limits
from e2eplan.base.hosts import is_loopback

_COMMENT = re.compile(r"/[/*][#@] sourceMappingURL=([^\s*'\"`]+)[ \t*/]*(?:[\r\n]|$)")
_NO_CODE = re.compile(
    r"\.([sp]?[ac]ss|less|styl|json5?|ya?ml|toml|html?|md|txt|svg|png|jpe?g|gif|webp|ico|woff2?|ttf|wasm)"
)
_FETCH_SECONDS = 10


class FoundMap(NamedTuple):
    map: SourceMap
    url: str  # its own, or the script's if it is inline
    folder: Path | None  # from which its sources are named


class Original(NamedTuple):
    path: Path
    text: str
    is_stale: bool  # the map was made from another text


def is_served_here(url: str) -> bool:
    return url.startswith(("http://", "https://")) and is_loopback(urlsplit(url).hostname or "")


def map_named_in(text: str) -> str | None:
    at = max(text.rfind(f"{mark} sourceMappingURL=") for mark in "#@")
    found = _COMMENT.match(text, at - 2) if at >= 2 else None
    return found[1] if found else None


def map_address(text: str, file: Path | None) -> str | None:
    hidden = file and file.with_name(f"{file.name}.map")  # a bundler may be told to leave the comment out
    return map_named_in(text) or (hidden.as_uri() if hidden and hidden.is_file() else None)


def place_of_map(named: str, script: Path) -> Path:
    return path_of(named) or Path(os.path.normpath(script.parent / unquote(named.partition("?")[0])))


def find_map(named: str, script_url: str, file: Path | None, kept: Callable[[], str] | None = None) -> FoundMap:
    """`file` is the project's copy of the script. Raises OSError or ValueError.

    `kept` gives the map if no file has it, in place of the server.
    """
    if named.startswith("data:"):
        return FoundMap(SourceMap(fetch(named)), script_url, file.parent if file else None)
    url = urljoin(script_url, named)
    missing = OSError(2, "it cannot be reached")
    for place in (place_of_map(named, script) for script in (file, path_of(script_url)) if script):
        try:
            return FoundMap(SourceMap(read_text(place)), url, place.parent)
        except OSError as error:
            missing = error
    with suppress(OSError):
        if kept or is_served_here(url):
            return FoundMap(SourceMap(kept() if kept else fetch(url)), url, None)
    raise missing


def download(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url, timeout=_FETCH_SECONDS) as answer:
        data: bytes = answer.read(limits.MESSAGE_BYTES)
    return data


def fetch(url: str) -> str:
    return download(url).decode("utf-8-sig", "replace")


def may_hold_code(file: str) -> bool:
    return bool(suffix := PurePosixPath(file).suffix) and not _NO_CODE.fullmatch(suffix.lower())


def original_of(source: Source, found: FoundMap, files: OwnFiles) -> Original | None:
    """None for a dependency, for a bundler's own code, and for what holds no code, such as a picture."""
    name, content = source
    parts = parts_of(name if ":" in name or not is_served_here(found.url) else urljoin(found.url, name))
    if not parts or not may_hold_code(parts[-1]) or is_a_dependency(name):
        return None
    path = path_of(name) or (Path(os.path.normpath(found.folder / unquote(name))) if found.folder else None)
    if not (path and os.path.isfile(path) and (files.holds(path) or (found.folder and files.holds(found.folder)))):
        path = files.with_source(parts, content) if content is not None else None
        if path is None and (path := files.ending_like(parts)) and path.parts[-len(parts) :] != parts:
            return None
    if path is None or is_a_dependency(files.name(path)):
        return None
    text = read_text(path)
    return Original(path, text, content is not None and not same_text(text, content))
