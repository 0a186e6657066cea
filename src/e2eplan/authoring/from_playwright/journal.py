"""What the scripts in `recorder/` have noted of a suite's run."""

import json
import linecache
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from e2eplan.base.growing_file import GrowingFile
from e2eplan.base.source import values_in

UNDEFINED = {"$undefined": True}


class Unconvertible(Exception):
    """A plan cannot say this. The message says why."""


class SourceLine(BaseModel, frozen=True):
    file: Path
    line: int

    @property
    def source(self) -> str:
        return linecache.getline(str(self.file), self.line).strip()


class Frame(SourceLine, frozen=True):
    name: str


class TitledStep(BaseModel, frozen=True):
    step: int
    title: str


class Try(BaseModel, frozen=True):
    """One try of `toPass` or `expect.poll`."""

    retry: int
    attempt: int
    poll: bool = False
    timeout: float | None = None


class Link(BaseModel):
    """One call of a locator's chain."""

    method: str
    args: list[Any]
    count: int | None = None  # of what the chain found up to here
    whole: bool = False  # whole text found as many


class Element(BaseModel):
    visible: bool  # to our own probes, as is `text`
    text: str
    content: str
    is_passing: bool = False  # a toast or the like


class Facts(BaseModel):
    links: list[dict[str, Any]] = []
    elements: list[Element] = []
    hit: tuple[int, float, float] | None = None  # of a forced click that misses: how many levels up it lands, and where


class Windows(BaseModel):
    index: int
    titles: list[str]
    urls: list[str]


class Origin(BaseModel):
    read: int
    keys: tuple[str | int, ...]
    format: str | None = None


class Entry(BaseModel):
    kind: Literal[
        "launch", "call", "expect", "part", "file", "change", "command", "request", "sleep", "clock", "unseen", "error"
    ]
    test: str | None = None
    start: int  # these two count the worker's entries, and the next two are times in milliseconds
    end: int
    began: float
    ended: float
    path: list[Frame | TitledStep | Try]  # from the test or hook inwards
    app: int | None = None  # the `start` of its launch
    on: str = ""
    method: str = ""
    args: list[Any] = []
    value: Any = UNDEFINED
    failed: bool = False
    chain: list[Link] | None = None
    facts: Facts = Facts()
    window: Windows | None = None
    # Of an assertion:
    negated: bool = False
    promise: str | None = None
    message: str | None = None
    timeout: float | None = None
    poll: bool = False
    origin: Origin | None = None
    measure: Literal["length", "exists"] | None = None
    # Of a file or a command:
    file: Path = Path()
    state: Literal["file", "folder", "link", "gone"] = "gone"
    existed: bool = False
    executable: bool = False
    modified: float = 0
    source: Path | None = None
    kept: Path | None = None
    code: int = 0

    @property
    def frames(self) -> list[Frame]:
        return [part for part in self.path if isinstance(part, Frame)]

    @property
    def tries(self) -> list[Try]:
        return [part for part in self.path if isinstance(part, Try)]

    @property
    def place(self) -> SourceLine | None:
        return next(reversed(self.frames), None)

    @property
    def line(self) -> str:
        return self.place.source if self.place else ""

    @property
    def options(self) -> dict[str, Any]:
        last = self.args[-1] if self.args else None
        return last if isinstance(last, dict) and not is_special(last) else {}

    @property
    def links(self) -> list[Link]:
        facts = self.facts.links or [{}] * len(self.chain or ())
        return [link.model_copy(update=fact) for link, fact in zip(self.chain or (), facts, strict=True)]


class Unseen(SourceLine, frozen=True):
    """A step that Playwright reported, and that the journal lacks."""

    title: str
    began: float


class Test(BaseModel):
    id: str
    title: str
    groups: list[str]
    file: Path
    line: int
    tags: list[str] = []
    status: str
    expected: str
    error: str | None = None
    timeout: float
    body_began: float
    body_ended: float = float("inf")
    testid_attribute: str = "data-testid"
    output: Path
    unseen: list[Unseen]
    entries: list[Entry] = []
    worker: Path | None = None  # the folder with its worker's `home` and `temp`


@dataclass
class Recording:
    tests: list[Test] = field(default_factory=list)
    config_folder: Path = Path()
    servers: list[dict[str, Any]] = field(default_factory=list)
    expect_timeout: float | None = None
    inherited: dict[str, str] = field(default_factory=dict)  # the environment that the run was given
    set_by_suite: dict[str, str] = field(default_factory=dict)  # such as from a `.env` file


def is_special(value: Any) -> bool:
    """Whether it stands for something that JSON lacks."""
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)) in _SPECIAL


_SPECIAL = ("$undefined", "$function", "$pattern", "$locator", "$bytes", "$other")


def is_json(value: Any) -> bool:
    return not any(map(is_special, values_in(value)))


def add_entries(tests: list[Test], folder: Path) -> None:
    by_id = {test.id: test for test in tests}
    for journal in folder.glob("worker-*/journal"):
        for entry in (Entry.model_validate(json.loads(line)) for line in GrowingFile(journal).new_lines()):
            if test := by_id.get(entry.test or ""):
                test.entries.append(entry)
                test.worker = journal.parent
