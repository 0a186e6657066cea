"""From a script as it runs to the user's own functions in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from e2eplan.app_code.emptying import does_nothing
from e2eplan.app_code.finding_maps import FoundMap, Original, find_map, is_served_here, map_named_in, original_of
from e2eplan.app_code.map_fit import check_fit, splits_a_word
from e2eplan.app_code.model import AT_LOAD, Code, CoverageGap, Function, Script, Site, World, digest, source_digest
from e2eplan.app_code.own_files import OwnFiles, has_text, is_a_dependency, parts_of, path_of, read_text
from e2eplan.app_code.placing import Placed, Stretch, has_initialisers, own_parts
from e2eplan.app_code.source_map import LINE_ENDS
from e2eplan.app_code.syntax import LineIndex, Parsed, Span, in_units, is_script
from e2eplan.app_code.taken import Analysis, RanFunction

_PRELOAD_WRAPPER = re.compile(r"\(function ?\(require\b[^)]*\) ?\{(?:\n  )?(.*)\}\);?\s*", re.DOTALL)
_WORD = re.compile(r"[\w$'\"`]")  # the punctuation that follows a function is often mapped into it
_EVALUATES_ITS_MODULES = "\\n//# sourceURL=webpack-internal:///"  # each is then a script, with a map of its own
_PAGES = (".html", ".htm")


class Loaded(NamedTuple):
    url: str  # empty for a sandboxed preload
    world: World
    text: str


def analyse(loaded: Loaded, files: OwnFiles, sandbox: Path) -> Analysis:
    """It has no script if this is none of the user's."""
    url, text = loaded.url, loaded.text
    path, file_text = _file_of(loaded, files, sandbox)
    script = Script(url=url, file=path and files.name(path), digest=digest(text), world=loaded.world)
    if path:
        script.inline = path.name.endswith(_PAGES)
        script.lead = len(in_units(text[: max(text.find(file_text), 0)]))
    elif wrapped := _PRELOAD_WRAPPER.fullmatch(text):
        script.lead = wrapped.start(1)
    shown, notes = script.file or url or "a preload", []
    hidden = path and path.with_name(f"{path.name}.map")  # a bundler may be told to leave the comment out
    if named := map_named_in(text) or (hidden and hidden.is_file() and hidden.as_uri()):
        try:
            return _Mapped(script.model_copy(), text, find_map(named, url, path or path_of(url)), files).analysis()
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "strerror", None) or error
            notes = [f"the source map of {shown} cannot be used: {cause}" + "; the built file is shown" * bool(path)]
    if _EVALUATES_ITS_MODULES in text:
        analysis = Analysis()
    elif path:
        analysis = _plain(script, text, file_text)
    else:
        written_by_the_case = (path_of(url) or Path()).is_relative_to(sandbox)
        is_a_preload = bool(_PRELOAD_WRAPPER.fullmatch(text)) or "contextBridge" in text
        is_the_apps = is_script(urlsplit(url).path) and not written_by_the_case if url else is_a_preload
        gaps = [CoverageGap(why=f"no file of the project holds {shown}")] if is_the_apps else []
        analysis = Analysis(gaps=gaps)
    analysis.code.notes = notes
    return analysis


def could_be_own(url: str) -> bool:
    """Whether a script of this address is worth reading."""
    if is_a_dependency(url) or url.startswith(("node:", "data:", "blob:", "chrome", "devtools:", "extensions::")):
        return False
    if is_served_here(url) and re.match(r"/@(?!fs/)", urlsplit(url).path):  # Vite's own
        return False
    return "://" in url or path_of(url) is not None


def _file_of(loaded: Loaded, files: OwnFiles, sandbox: Path) -> tuple[Path | None, str]:
    """The one that it was run from, or else the project's copy of that."""
    text, ran = loaded.text.removeprefix("\ufeff"), path_of(loaded.url)
    parts = (*parts_of(loaded.url), *["index.html"] * urlsplit(loaded.url).path.endswith("/"))

    def fits(its: str) -> bool:
        if parts[-1].endswith(_PAGES):
            return text in its.replace("\r\n", "\n")
        return _is_wrapped(its, text) or _is_blanked(its, text)

    if not loaded.url:
        wrapped = _PRELOAD_WRAPPER.fullmatch(text)
        path = files.holding((wrapped[1] if wrapped else text).strip())
    else:
        path = None if ran and files.holds(ran) else files.ending_like(parts, fits)
        if ran and not (path or ran.is_relative_to(sandbox)) and has_text(ran, fits):
            path = ran
    return (path, read_text(path)) if path else (None, "")


def _is_wrapped(written: str, text: str) -> bool:
    """In a renderer, Electron puts a function around each file that is required."""
    return written == text or (text.startswith("(function") and bool(written.strip()) and written in text)


def _is_blanked(written: str, text: str) -> bool:
    """Node runs TypeScript with spaces in place of its types, and its own name for the script at the end."""
    code = text.rpartition("\n\n//# sourceURL=")[0]
    return len(code) == len(written) and all(
        a == b or b.isspace() or b == ";" for a, b in zip(written, code, strict=True)
    )


def _function(file: str, parsed: Parsed, span: Span, lines: LineIndex, shift: int = 0) -> Function:
    (line, column), (last_line, _) = lines.place(span.start + shift), lines.place(span.end - 1 + shift)
    name, is_empty = parsed.name(span), does_nothing(parsed, span)
    return Function(file=file, line=line, column=column, last_line=last_line, name=name, is_empty=is_empty)


def _site(script: Script, span: Span) -> Site:
    return Site(script=script.id, start=span.start, end=span.end, body_start=span.body_start, body_end=span.body_end)


def _piece(span: Span, functions: list[str]) -> RanFunction:
    return RanFunction(start=span.start, body_start=span.body_start, end=span.end, functions=functions)


def _plain(script: Script, text: str, file_text: str) -> Analysis:
    assert script.file
    script.sources, parsed, analysis = [script.file], Parsed(text), Analysis()
    page = file_text.replace("\r\n", "\n")  # as HTML's parser leaves it
    shift = len(in_units(page[: page.find(text)])) if script.inline else -script.lead - text.startswith("\ufeff")
    lines = LineIndex(page if script.inline else file_text)
    for span in (span for span in parsed.functions if span.start >= script.lead):
        function = _function(script.file, parsed, span, lines, shift)
        function.sites = [_site(script, span)]
        analysis.code.functions[function.id] = function
        analysis.pieces.append(_piece(span, [function.id]))
    analysis.code.files, analysis.code.scripts = {script.file: source_digest(file_text)}, {script.id: script}
    return analysis


class _Source:
    def __init__(self, file: str, original: Original) -> None:
        self.file, self.parsed = file, Parsed(original.text, file)
        self.starts = LineIndex(original.text, LINE_ENDS).starts
        self.functions = {it: _function(file, self.parsed, it, self.parsed.lines) for it in self.parsed.functions}

    def around(self, offset: int) -> Iterator[str]:
        """The ids of the functions that would run the code there, up to one that was built or is run by its name."""
        span = self.parsed.at(offset)
        while span:
            yield (function := self.functions[span]).id
            if function.sites or not function.name.endswith((" callback", "(anonymous)")):
                return
            span = span.parent
        yield AT_LOAD


_Point = tuple[int, _Source, int]


class _Mapped:
    """A built function counts for each of the user's whose code it holds, as a minifier may write one into another."""

    def __init__(self, script: Script, text: str, found: FoundMap, files: OwnFiles) -> None:
        self._script, self._map = script, found.map
        self._sources: dict[int, _Source] = {}
        self._stale: list[str] = []
        by_file: dict[str, _Source] = {}
        for index, source in enumerate(found.map.sources):
            if (original := original_of(source, found, files)) is None:
                continue
            file = files.name(original.path)
            if original.is_stale:
                self._stale.append(file)
            else:
                self._sources[index] = by_file[file] = by_file.get(file) or _Source(file, original)
        self._stale = sorted(set(self._stale) - by_file.keys())
        named = [it.name for it in found.map.sources if is_script(it.name) and not is_a_dependency(it.name)]
        if self._stale and not by_file:
            raise ValueError(f"it was made from another text of {self._stale[0]}")
        if named and not by_file:
            raise ValueError(f"the project has none of its sources, such as {named[0]}")
        script.sources, script.mapped, self._built = sorted(by_file), True, Parsed(text if by_file else "")
        self._text = text

    def _points(self) -> Iterator[_Point]:
        """Each offset in the script, with the source and the offset that it came from. Raises ValueError."""
        lead = self._script.lead
        starts = [lead, *(it for it in LineIndex(self._text, LINE_ENDS).starts if it > lead)]
        ends, misplaced = [*starts[1:], len(in_units(self._text)) + 1], []
        for line, column, index, source_line, source_column in self._map.segments(set(self._sources)):
            source = self._sources[index]
            if source_line >= len(source.starts):
                raise ValueError(f"it leads past the end of {source.file}")
            origin = source.starts[source_line] + source_column
            is_inside = line < len(starts) and starts[line] + column < ends[line]
            if not splits_a_word(source.parsed, origin):  # a map may mark every character
                misplaced.append(not is_inside or splits_a_word(self._built, starts[line] + column))
            if is_inside:
                yield starts[line] + column, source, origin
        check_fit(misplaced)

    def analysis(self) -> Analysis:
        points = sorted(self._points(), key=lambda point: point[0])
        held: dict[Span | None, set[str]] = {}
        heads: dict[Span, tuple[_Source, Span]] = {}
        for at, source, origin in points:
            built, own = self._built.at(at), source.parsed.at(origin)
            if built and own and at <= built.body_start and origin <= own.body_start:
                heads.setdefault(built, (source, own))
            elif own and origin in own.inside and _WORD.match(self._built.between(at, at + 1)):
                held.setdefault(built, set()).add(source.functions[own].id)
        self._add_unmapped_heads(points, heads)
        for built, (source, own) in heads.items():
            function, site = source.functions[own], _site(self._script, built)
            if has_initialisers(source.parsed, own):
                site.parts = own_parts(own, built, self._words_in(built, source, points))
            function.sites.append(site)
            held.setdefault(built, set()).add(function.id)
        sources, script = list(self._sources.values()), self._script
        script.dropped = self._dropped(points)
        code = Code(
            files={it.file: source_digest(it.parsed.text) for it in sources},
            scripts={script.id: script},
            functions={function.id: function for it in sources for function in it.functions.values()},
        )
        stale = f"{script.file or script.url} was built from another text of"
        return Analysis(
            code=code,
            pieces=[_piece(built, sorted(functions)) for built, functions in held.items() if built],
            at_load=sorted(held.get(None, ())),
            gaps=[CoverageGap(why=f"{stale} {file}", files=[file]) for file in self._stale],
        )

    def _words_in(self, built: Span, source: _Source, points: list[_Point]) -> list[tuple[int, int | None]]:
        first, last = (bisect_left(points, at, key=lambda point: point[0]) for at in (built.body_start, built.end))
        words = (point for point in points[first:last] if _WORD.match(self._built.between(point[0], point[0] + 1)))
        return [(at, origin if its is source else None) for at, its, origin in words]

    def _dropped(self, points: list[_Point]) -> dict[str, list[str]]:
        stretches: dict[_Source, list[Stretch]] = {source: [] for source in self._sources.values()}
        ends = [*(point[0] for point in points[1:]), len(in_units(self._text))]
        for (at, source, origin), end in zip(points, ends, strict=False):
            stretches[source].append(Stretch(origin, at, end))
        placed = {source: Placed(source.parsed, self._built, its) for source, its in stretches.items()}
        new_names = {pair for it in placed.values() for pair in it.new_names()}
        dropped: dict[str, set[str]] = {}
        for source, its in placed.items():
            for name, offset in its.dropped(new_names):
                dropped.setdefault(name, set()).update(source.around(offset))
        return {name: sorted(places) for name, places in sorted(dropped.items())}

    def _add_unmapped_heads(self, points: list[_Point], heads: dict[Span, tuple[_Source, Span]]) -> None:
        """A map may mark only where each unchanged stretch begins."""
        offsets = [point[0] for point in points]
        for built in self._built.functions:
            if built not in heads and (index := bisect_right(offsets, built.start)):
                at, source, origin = points[index - 1]
                own = source.parsed.at(start := origin + built.start - at)
                head = self._built.between(built.start, built.body_start)
                if own and own.start == start and head == source.parsed.between(start, own.body_start):
                    heads[built] = source, own
