"""The records in `run.json` and `result.json`. Times are seconds since the epoch; paths use `/`."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 1

Verdict = Literal["passed", "failed", "blocked", "flaky", "known", "skipped", "manual", "todo"]
ClaimStatus = Literal["held", "failed", "unjudged", "manual", "todo"]


class Record(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


class Place(Record):
    file: str  # from the project's root
    line: int
    column: int = 1
    length: int = 1
    source: str = ""


class ClaimResult(Record):
    that: str
    name: str | None = None
    requirements: list[str] = []  # ranges are spelled out
    hint: str | None = None
    status: ClaimStatus = "unjudged"
    reason: str | None = None  # why it is manual


class Cause(Record):
    """A fixture failed the case, over the last entry that its journal had by that time."""

    source: str
    time: float


class FailureRecord(Record):
    message: str
    details: list[str] = []
    time: float = 0
    place: Place | None = None
    called_from: list[Place] = []  # the `use` steps that led there, outermost last
    claim: int | None = None  # an index into the case's claims
    app: str | None = None  # which of the plan's `apps` it is about
    at_launch: bool = False  # the app failed before any step had used it
    hint: str | None = None
    compared: bool = False  # whether `expected` and `actual` are set
    matcher: str | None = None  # the one that compared them
    cause: Cause | None = None
    expected: Any = None
    actual: Any = None
    images: dict[str, str] = {}  # "expected", "actual", "diff" and "screen", each a file in the case's folder
    last_errors: list[str] = []  # of the app's, which failed nothing themselves
    log_tail: list[str] = []


class Attempt(Record):
    """An earlier try of a case, whose evidence is kept."""

    verdict: Verdict
    reason: str | None = None
    seconds: float = 0
    folder: str


class Bundle(Record):
    """What an app's `build` last wrote, as far as its record knows."""

    output: str  # a digest
    inputs: str  # a mark of all that it could read, which is too short to guess a secret by
    stale: str | None = None  # under --no-build, what has changed since


class AppVersion(Record):
    """Which app ran. The files of the tests, evidence and the output of builds are no part of it."""

    place: str  # from the project's root
    commit: str | None = None  # of the repository that holds it
    changed: list[str] = []  # the first few files that differ from that commit
    changed_count: int = 0
    source: str | None = None  # a digest of all its source, which is the same on every system
    package: str | None = None  # a digest of a binary that has no `build`
    system: str | None = None  # which that binary is for
    bundle: Bundle | None = None


class CaseResult(Record):
    format: int = FORMAT
    segment: str
    id: str
    verdict: Verdict
    reason: str | None = None
    seconds: float = 0
    started: float = 0
    repeat: int = 1  # which round of --repeat
    folder: str = ""  # from the run's folder
    place: Place | None = None
    what: str = ""
    why: str = ""
    tags: list[str] = []
    requirements: list[str] = []
    claims: list[ClaimResult] = []
    failure: FailureRecord | None = None
    other_failures: list[FailureRecord] = []  # of `soft` claims, besides `failure`
    attempts: list[Attempt] = []
    notes: list[str] = []  # things to know that change no verdict, such as a rewritten golden file
    warnings: list[str] = []  # suspicious things, each of which fails the case under `strict`
    absent_targets: list[str] = []  # targets that a probe wanted gone
    seen_targets: list[str] = []  # targets and test ids that matched something
    after: list[str] = []  # the ids of the cases that had run in its app, if that was reused
    rerun: str = ""
    electron: list[str] = []  # the versions that its apps ran on
    apps: list[AppVersion] = []  # empty if it was not meant to run

    @property
    def failures(self) -> list[FailureRecord]:
        """In the order of time."""
        return sorted([*self.other_failures, *filter(None, [self.failure])], key=lambda failure: failure.time)

    @property
    def key(self) -> str:
        return f"{self.segment}/{self.id}"


class Fingerprint(Record):
    """Digests of what a case ran."""

    steps: str  # its steps and claims, with the flows, fixtures, variables, set-up and app that they use
    files: str  # its golden files, cassettes, seeds and Python code
    flags: str = ""  # --var and --app, where they changed anything


class Shard(Record):
    index: int
    total: int


class Run(Record):
    format: int = FORMAT
    version: str = ""
    status: Literal["running", "finished", "interrupted"] = "running"
    started: float = 0
    seconds: float = 0
    platform: str = ""
    command: str = ""
    workers: int = 1
    repeat: int = 1
    shard: Shard | None = None
    selected: list[str] = []  # the key of every case selected, before sharding, in order
    fingerprints: dict[str, Fingerprint] | None = None  # of those cases, by key; the first release wrote none
    apps: list[AppVersion] | None = None  # of those cases too; 0.2 and earlier wrote none
    notes: list[str] = []
    cases: list[CaseResult] = []
    requirements: dict[str, Any] | None = None  # what the coverage page needs, so that a report reads only evidence

    def counts(self) -> Counter[Verdict]:
        return Counter(case.verdict for case in self.cases)

    def exit_status(self) -> int:
        counts = self.counts()
        if self.status != "finished":
            return 130
        if counts["failed"]:
            return 1
        none_ran = bool(self.cases) and not (counts["passed"] or counts["flaky"] or counts["known"])
        # A shard may hold only cases that are not meant to run; the merged run judges that.
        return 3 if counts["blocked"] or (none_ran and self.shard is None) else 0
