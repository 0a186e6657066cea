"""`mutants.json` in the evidence of `e2e prove --mutate`: what became of each function that was emptied."""

from collections import Counter
from pathlib import Path
from typing import Literal

from e2eplan.base.errors import counted
from e2eplan.evidence.reader import read_stored
from e2eplan.evidence.records import Place, Record

FILE = "mutants.json"
FORMAT = 1


class Mutant(Record):
    file: str
    line: int
    column: int
    function: str
    outcome: Literal["caught", "survived", "untried"] = "untried"
    reason: str | None = None
    source: str = ""  # its first lines
    cases: list[str] = []  # those that run it
    # Of a catch:
    by: Literal["claim", "step", "crash"] | None = None
    case: str | None = None
    claim: str | None = None  # its name, or else its words
    step: Place | None = None
    folder: str | None = None

    @property
    def catch(self) -> str:
        at = f"the step at {self.step.file}:{self.step.line}" if self.step else "a step"
        return "a crash" if self.by == "crash" else f"claim {self.claim}" if self.claim else at


class Excused(Record):
    file: str
    line: int
    function: str
    reason: str


class Mutants(Record):
    format: int = FORMAT
    mutants: list[Mutant] = []
    excused: list[Excused] = []
    not_run: int = 0  # functions that are no mutants, as no case runs them
    notes: list[str] = []
    suite_seconds: float = 0  # of all the cases, one after another
    mutant_seconds: float = 0  # of all the runs that were made for the mutants, one after another

    @property
    def counts(self) -> Counter[str]:
        return Counter(mutant.outcome for mutant in self.mutants)

    @property
    def percent(self) -> float:
        """An untried mutant counts as one that was not caught."""
        return 100 * self.counts["caught"] / len(self.mutants) if self.mutants else 100.0

    def tally(self) -> str:
        counts, total = self.counts, len(self.mutants)
        caught = f"{counts['caught']} of {total} mutants caught ({int(self.percent * 10) / 10:g}%)"
        others = {"survived": counts["survived"], "untried": counts["untried"], "excused": len(self.excused)}
        return ", ".join([caught if total else "no mutants", *(f"{n} {word}" for word, n in others.items() if n)])

    def remarks(self) -> list[str]:
        lines = list(self.notes)
        if self.not_run:
            lines.append(f"No case was seen to run {counted(self.not_run, 'other function')}.")
        if tried := self.counts["caught"] + self.counts["survived"]:
            mean = self.mutant_seconds / tried
            lines.append(f"A mutant took {mean:.1f}s on average, and all the cases take {self.suite_seconds:.1f}s.")
        return lines


def read_mutants(folder: Path) -> Mutants | None:
    return read_stored(folder / FILE, Mutants, FORMAT) if (folder / FILE).exists() else None
