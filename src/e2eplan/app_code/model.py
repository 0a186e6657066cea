"""`code.json` in a run's evidence: the app's functions, and the cases that ran each.

Offsets count UTF-16 code units from the start of a script's text, as V8 and JavaScript's strings do.
"""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import Field

from e2eplan.base.errors import UsageError
from e2eplan.evidence.reader import read_stored
from e2eplan.evidence.records import Record

FORMAT = 1
FILE = "code.json"
AT_LOAD = ""  # in place of a function's id, the top level of a script

# `worker` is a web or service worker. `node` is any other Node process or thread, such as a fixture or a stdio app.
World = Literal["main", "preload", "page", "worker", "node"]


def digest(text: str) -> str:
    """SHA-256 of its UTF-8, in hex."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def source_digest(text: str) -> str:
    """Of a user's file, whatever its line ends."""
    return digest(text.replace("\r\n", "\n"))


class Script(Record):
    """A text as it runs, in one kind of world."""

    url: str  # as V8 names it; a port or a sandbox in it is that of one launch
    file: str | None = None  # from the project's root, if a file holds this text; it may lead into an asar archive
    digest: str  # of the text that V8 compiled
    world: World
    inline: bool = False  # it is a part of `file`, as a `<script>` is of a page
    lead: int = 0  # the length of a wrapper that stands before the file's own text, as around a sandboxed preload
    sources: list[str] = []  # the user's files that it was made from
    mapped: bool = False  # they were found through a source map
    # By name, the ids of the functions in which the build dropped or inlined a use of it. None if that is not known.
    dropped: dict[str, list[str]] | None = None

    @property
    def id(self) -> str:
        return f"{self.world}-{self.digest[:16]}-{digest(self.file or ' '.join(self.sources))[:8]}"


class Site(Record):
    """Where a function stands in a script."""

    script: str  # its id
    start: int
    end: int
    body_start: int  # at the `{`, or at the expression of an arrow function without braces
    body_end: int
    # If a compiler may have added to its body: the start and end of each own part, and whether that is a statement.
    parts: list[tuple[int, int, bool]] | None = None
    end_of_super: int | None = None  # of that call in a constructor, which would throw without it
    is_empty: bool = False  # it does nothing as it is built


class Function(Record):
    file: str  # the user's own, from the project's root
    line: int
    column: int  # from 1, in UTF-16 code units
    last_line: int
    name: str
    sites: list[Site] = []  # none if the build dropped it, or wrote it into its callers
    is_empty: bool = False  # it does nothing as it is written
    gives_a_value: bool = False

    @property
    def named(self) -> str:
        return f"`{self.name}` ({self.file}:{self.line})"

    @property
    def id(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class CoverageGap(Record):
    """Code that ran, or may have, where it could not be seen."""

    why: str
    files: list[str] | None = None  # those whose functions it may have run; None if it could be any


class Reach(Record):
    """What one case depends on. That includes its state's making, and the earlier cases of a shared session."""

    functions: list[str] = []  # their ids
    scripts: list[str] = []  # the ids of those that it loaded
    gaps: list[CoverageGap] = []  # with any, it may have run more than `functions`
    of_the_state: "Reach | None" = Field(default=None, exclude=True)  # the share of its state's making

    def joined(self, other: "Reach") -> "Reach":
        return Reach(
            functions=sorted({*self.functions, *other.functions}),
            scripts=sorted({*self.scripts, *other.scripts}),
            gaps=[*self.gaps, *(gap for gap in other.gaps if gap not in self.gaps)],
            of_the_state=self.of_the_state or other.of_the_state,
        )


class Code(Record):
    format: int = FORMAT
    commit: str | None = None  # None outside git
    uncommitted: list[str] = []  # some of the files that differed from it
    files: dict[str, str] = {}  # the `source_digest` of each file whose functions are listed
    scripts: dict[str, Script] = {}  # by id
    functions: dict[str, Function] = {}  # by id
    cases: dict[str, Reach] = {}  # by key; one that never began is missing
    built: list[str] = []  # those of `files` that a build wrote, and that stand in for sources which are not known
    notes: list[str] = []  # such as a source map that could not be read

    def cases_by_function(self) -> dict[str, list[str]]:
        reaching: dict[str, list[str]] = {name: [] for name in self.functions}
        for key, reach in self.cases.items():
            for name in reach.functions:
                reaching.setdefault(name, []).append(key)
        return reaching

    def by_file(self) -> dict[str, list[Function]]:
        """In the order of files and lines."""
        files: dict[str, list[Function]] = {}
        for function in sorted(self.functions.values(), key=lambda it: (it.file, it.line, it.column)):
            files.setdefault(function.file, []).append(function)
        return files

    def unknown(self) -> set[str]:
        """The functions that no case was seen to run, and that may have run all the same."""
        lost = {file for reach in self.cases.values() for gap in reach.gaps for file in gap.files or ()}
        ran = {name for reach in self.cases.values() for name in reach.functions}
        return {name for name, it in self.functions.items() if name not in ran and it.file in lost}

    def add(self, other: "Code") -> None:
        """It takes the other's functions for its own."""
        self.files |= other.files
        self.scripts |= other.scripts
        for name, function in other.functions.items():
            if (known := self.functions.setdefault(name, function)) is not function:
                known.sites += [site for site in function.sites if site not in known.sites]
        for key, reach in other.cases.items():
            self.cases[key] = self.cases.get(key, Reach()).joined(reach)
        self.notes = list(dict.fromkeys([*self.notes, *other.notes]))


def read_code(folder: Path) -> Code | None:
    """Of a run's evidence. None if it ran without `--code-coverage`."""
    path = folder / FILE
    try:
        return read_stored(path, Code, FORMAT)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
