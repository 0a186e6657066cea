"""What workers leave in the evidence as a run goes, and how that becomes its `Code`.

Each script is analysed once in a run, and is known by a key.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from e2eplan.app_code.model import Code, CoverageGap, Reach
from e2eplan.evidence.records import CaseResult, Record

TAKEN = ".code.json"  # in a case's folder


class RanFunction(NamedTuple):
    """A function of a script, and those of the user's that have run if it has."""

    start: int
    body_start: int
    end: int
    functions: list[str]


class Analysis(Record):
    code: Code = Code()
    pieces: list[RanFunction] = []
    at_load: list[str] = []  # functions that a minifier wrote into the script's top level
    gaps: list[CoverageGap] = []  # of each case that loads it

    @cached_property
    def _by_end(self) -> dict[int, list[RanFunction]]:
        by_end: dict[int, list[RanFunction]] = {}
        for piece in self.pieces:
            by_end.setdefault(piece.end, []).append(piece)
        return by_end

    def reworded(self, change: Callable[[str], str]) -> "Analysis":
        """For all its texts that may hold a secret."""
        for script in self.code.scripts.values():
            script.url = change(script.url)
        for function in self.code.functions.values():
            function.name = change(function.name)
        for gap in self.gaps:
            gap.why = change(gap.why)
        self.code.notes = list(map(change, self.code.notes))
        return self

    def functions_in(self, ranges: Iterable[tuple[int, int]]) -> set[str]:
        """V8 agrees with the parser on where a function ends, but begins a method after its `static`."""
        pieces = (it for start, end in ranges for it in self._by_end.get(end, ()) if it.start <= start < it.body_start)
        return {*self.at_load, *(name for piece in pieces for name in piece.functions)}


class Loss(Record):
    why: str
    scripts: list[str] | None = None  # the keys of those that may have run unseen; None if it could be any


class Taken(Record):
    ran: dict[str, set[tuple[int, int]]] = {}  # for the key of each script that was loaded, V8's ranges
    losses: list[Loss] = []
    of_the_state: "Taken | None" = None  # the part of these that the making of its saved state accounts for


def gather(evidence: Path, results: Iterable[CaseResult], analysis: Callable[[str], Analysis]) -> Code:
    """Joins what the workers left for these cases, and for their earlier tries."""
    code = Code()

    @cache
    def analysis_of(key: str) -> Analysis:
        code.add((its := analysis(key)).code)
        return its

    def reach_of(taken: Taken) -> Reach:
        analyses = {key: analysis_of(key) for key in taken.ran}
        gaps = [gap for analysis in analyses.values() for gap in analysis.gaps]
        for loss in taken.losses:
            if loss.scripts is None:
                gaps.append(CoverageGap(why=loss.why))
            elif files := {file for key in loss.scripts for file in analysis_of(key).code.files}:
                gaps.append(CoverageGap(why=loss.why, files=sorted(files)))
        functions = [name for key, ranges in taken.ran.items() for name in analyses[key].functions_in(ranges)]
        scripts = [it for its in analyses.values() for it in its.code.scripts]
        state = taken.of_the_state and reach_of(taken.of_the_state)
        return Reach(functions=functions, scripts=scripts, gaps=gaps, of_the_state=state)

    for result in results:
        for folder in (result.folder, *(attempt.folder for attempt in result.attempts)):
            try:
                reach = reach_of(Taken.model_validate_json((evidence / folder / TAKEN).read_bytes()))
            except (OSError, ValueError):
                if not result.seconds:
                    continue
                reach = Reach(gaps=[CoverageGap(why="the case ended before its coverage was taken")])
            reach.gaps += [CoverageGap(why="the case was blocked")] * (result.verdict == "blocked")
            code.cases[result.key] = code.cases.get(result.key, Reach()).joined(reach)
    code.functions = dict(sorted(code.functions.items(), key=lambda it: (it[1].file, it[1].line, it[1].column)))
    return code


def clear(evidence: Path) -> None:
    """Removes what `gather` reads."""
    for path in evidence.glob(f"*/*/{TAKEN}"):
        with suppress(OSError):
            path.unlink()
