"""The user's functions in a script that has a source map.

A built function counts for each of the user's whose code it holds, as a minifier may write one into another. Only what
was built from the user's files is parsed, and only a few of those files at a time.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from e2eplan.app_code.emptying import does_nothing, gives_a_value, site_of
from e2eplan.app_code.excerpts import AT_ONCE, Excerpts
from e2eplan.app_code.finding_maps import FoundMap, original_of
from e2eplan.app_code.map_fit import check_fit, within_a_word
from e2eplan.app_code.model import AT_LOAD, CoverageGap, Function, Script, source_digest
from e2eplan.app_code.own_files import OwnFiles, is_a_dependency, parts_of
from e2eplan.app_code.placing import NewNames, Placed, Stretch, Use, has_initialisers, own_parts
from e2eplan.app_code.source_map import LINE_ENDS
from e2eplan.app_code.syntax import LineIndex, Parsed, Span, in_units, is_script
from e2eplan.app_code.taken import Analysis, RanFunction
from e2eplan.base.errors import first_few
from e2eplan.base.memory import collected_at_the_end

_WORD = re.compile(r"[\w$'\"`]").match  # the punctuation that follows a function is often mapped into it
_A_PATH = re.compile(r"(?:^|/)\.\.?/(?!.*[\0?])(?!vite/)")  # unlike the name of a bundler's own module


def function_of(file: str, parsed: Parsed, span: Span, lines: LineIndex, shift: int = 0) -> Function:
    (line, column), (last_line, _) = lines.place(span.start + shift), lines.place(span.end - 1 + shift)
    function = Function(file=file, line=line, column=column, last_line=last_line, name=parsed.name(span))
    function.is_empty, function.gives_a_value = does_nothing(parsed, span), gives_a_value(parsed, span)
    return function


@dataclass(eq=False)
class _File:
    name: str
    text: str
    numbers: "array[int]" = field(default_factory=lambda: array("i"))  # the fields of each of its stretches


class _Source:
    def __init__(self, file: _File) -> None:
        self.parsed = parsed = Parsed(file.text, file.name)
        self.functions = {it: function_of(file.name, parsed, it, parsed.lines) for it in parsed.functions}
        self.stretches = list(map(Stretch, *(file.numbers[at::3] for at in range(3))))

    def around(self, offset: int) -> Iterator[str]:
        """The ids of the functions that would run the code there, up to one that was built or is run by its name."""
        span = self.parsed.at(offset)
        while span:
            yield (function := self.functions[span]).id
            if function.sites or not function.name.endswith((" callback", "(anonymous)")):
                return
            span = span.parent
        yield AT_LOAD


class Mapped:
    def __init__(self, script: Script, text: str, found: FoundMap, files: OwnFiles) -> None:
        """Raises ValueError if the map cannot be used."""
        self._script, self._text, self._analysis = script, text, Analysis()
        self._held: dict[tuple[int, int, int] | None, set[str]] = {}  # by built function, the ids of the user's
        self._uses: list[tuple[Use, list[str]]] = []
        self._new_names = NewNames()
        by_index = self._own_files(found, files)
        self._files = list(dict.fromkeys(by_index.values()))
        script.sources, script.mapped = sorted(it.name for it in self._files), True
        self._units = in_units(text) if by_index else ""
        if by_index:
            self._place(found, by_index)

    def _own_files(self, found: FoundMap, files: OwnFiles) -> dict[int, _File]:
        """By their places in the map. It notes those that are left out."""
        by_index: dict[int, _File] = {}
        by_name: dict[str, _File] = {}
        stale, foreign, missing = set[str](), set[str](), []
        for index, source in enumerate(found.map.sources):
            if (original := original_of(source, found, files)) is None:
                missing += [source.name] * (is_script(source.name) and not is_a_dependency(source.name))
            elif not is_script(name := files.name(original.path)):
                foreign.add(name)
            elif not original.is_stale:
                by_index[index] = by_name.setdefault(name, _File(name, original.text))
            elif "?" not in source.name:  # or else it is a part of a component, as a loader has rewritten it
                stale.add(name)
        stale -= by_name.keys()
        if stale and not by_name:
            raise ValueError(f"it was made from another text of {min(stale)}")
        shown = self._script.file or self._script.url
        if missing and not by_name:
            sizes = ((len(it.content or " "), is_a_dependency(it.name)) for it in found.map.sources)
            if sum(-size if is_theirs else size for size, is_theirs in sizes) > 0:  # or else it is a chunk of libraries
                raise ValueError(f"the project has none of its sources, such as {missing[0]}")
            self._analysis.code.notes = [f"{shown} is left out, as the project has none of its sources"]
            return {}
        built = f"{shown} was built from another text of"
        self._analysis.gaps = [CoverageGap(why=f"{built} {file}", files=[file]) for file in sorted(stale)]
        lost = ["/".join(parts_of(name)) for name in missing if _A_PATH.search(name)]
        self._leave_out(lost, "the project has no such file")
        self._leave_out(sorted(foreign), "only JavaScript, TypeScript, Vue and Svelte are read")
        return by_index

    def _leave_out(self, files: list[str], why: str) -> None:
        if files:
            self._analysis.code.notes.append(f"the functions of {first_few(files, 3)} are left out, as {why}")

    def _place(self, found: FoundMap, by_index: dict[int, _File]) -> None:
        """Gives each file its stretches. Raises ValueError."""
        lead, built = self._script.lead, self._units
        starts = [lead, *(it for it in LineIndex(built, LINE_ENDS).starts if it > lead)]
        ends, misplaced = [*starts[1:], len(built) + 1], bytearray()
        texts = {file: (in_units(file.text), LineIndex(file.text, LINE_ENDS).starts) for file in self._files}
        last: array[int] | None = None
        for line, column, index, source_line, source_column in found.map.segments(set(by_index)):
            at = starts[line] + column if line < len(starts) and starts[line] + column < ends[line] else None
            if last and at is not None:
                last[-1], last = max(at, last[-2]), None
            if not (file := by_index.get(index)):
                continue
            units, lines = texts[file]
            if source_line >= len(lines):
                raise ValueError(f"it leads past the end of {file.name}")
            origin = lines[source_line] + source_column
            if not within_a_word(units, origin):  # a map may mark every character
                misplaced.append(at is None or bool(within_a_word(built, at)))
            if at is not None:
                (last := file.numbers).extend((origin, at, len(built)))
        check_fit(misplaced)

    def analysis(self) -> Analysis:
        analysis, script, excerpts = self._analysis, self._script, Excerpts(self._units)
        for files in self._batches():
            with collected_at_the_end():
                self._read(list(map(_Source, files)), excerpts)
        dropped: dict[str, set[str]] = {}
        for use, places in self._uses:
            if use.is_dropped(self._new_names):
                dropped.setdefault(use.name, set()).update(places)
        script.dropped = {name: sorted(places) for name, places in sorted(dropped.items())}
        analysis.code.files = {it.name: source_digest(it.text) for it in self._files}
        analysis.code.scripts = {script.id: script}
        analysis.pieces = [RanFunction(*built, sorted(functions)) for built, functions in self._held.items() if built]
        analysis.at_load = sorted(self._held.get(None, ()))
        return analysis

    def _batches(self) -> Iterator[list[_File]]:
        batch: list[_File] = []
        for file in sorted(self._files, key=lambda it: it.numbers[1:2]):
            batch.append(file)
            if sum(len(it.text) for it in batch) > AT_ONCE:
                yield batch
                batch = []
        yield from filter(None, [batch])

    def _read(self, sources: list[_Source], excerpts: Excerpts) -> None:
        wanted = sorted(run for source in sources for run in _runs(source.stretches))
        built = Parsed(self._text, only=excerpts.around(wanted)) if wanted else Parsed("")
        points = sorted(((it, source) for source in sources for it in source.stretches), key=lambda it: it[0].start)
        held: set[tuple[Span | None, _Source, Span]] = set()
        heads: dict[Span, tuple[_Source, Span]] = {}
        built.units, name = self._units, self._script.id
        for (origin, at, _), source in points:
            if not (own := source.parsed.at(origin)):
                continue
            if (span := built.at(at)) and at <= span.body_start and origin <= own.body_start:
                heads.setdefault(span, (source, own))
            elif (span, source, own) not in held and origin in own.inside and _WORD(self._units, at):
                held.add((span, source, own))
        _add_unmapped_heads(built, points, heads)
        for span, (source, own) in heads.items():
            function, site = source.functions[own], site_of(name, built, span)
            if function.name == "constructor" and has_initialisers(own):
                inside = (it for it in points if span.body_start <= it[0].start < span.end)
                origins = ((it.start, it.origin if its is source else None) for it, its in inside)
                words = [(at, origin) for at, origin in origins if _WORD(self._units, at)]
                site.parts = own_parts(own, span, words)
            function.sites.append(site)
            held.add((span, source, own))
        for span, source, own in held:
            place = (span.start, span.body_start, span.end) if span else None
            self._held.setdefault(place, set()).add(source.functions[own].id)
        for source in sources:
            self._analysis.code.functions |= {it.id: it for it in source.functions.values()}
            uses = Placed(source.parsed, built, source.stretches).unclear_uses(self._new_names)
            self._uses += [(use, list(source.around(use.offset))) for use in uses]


def _runs(stretches: list[Stretch]) -> list[tuple[int, int]]:
    """Those that follow each other are joined."""
    filled = [it for it in stretches if it.start < it.end]
    starts, ends = {it.start for it in filled}, {it.end for it in filled}
    return list(zip(sorted(starts - ends), sorted(ends - starts), strict=False))


def _add_unmapped_heads(
    built: Parsed, points: list[tuple[Stretch, _Source]], heads: dict[Span, tuple[_Source, Span]]
) -> None:
    """A map may mark only where each unchanged stretch begins."""
    for span in built.functions:
        if span not in heads and (index := bisect_right(points, span.start, key=lambda it: it[0].start)):
            stretch, source = points[index - 1]
            own = source.parsed.at(start := stretch.origin + span.start - stretch.start)
            head = built.between(span.start, span.body_start)
            if own and own.start == start and head == source.parsed.between(start, own.body_start):
                heads[span] = source, own
