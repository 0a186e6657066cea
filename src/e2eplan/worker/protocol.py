"""The one protocol between our processes: typed messages, each a line of JSON with the number of its order.

A parent sends an order. The child sends events about it, and then `Done` or `Refused`.
"""

import json
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from e2eplan.app_code.mutation import Mutation
from e2eplan.evidence.records import CaseResult, Place
from e2eplan.evidence.writer import to_json
from e2eplan.session.settings import Settings
from e2eplan.trials.records import Trial


class Message(BaseModel):
    model_config = ConfigDict(defer_build=True)

    kinds: ClassVar[dict[str, type["Message"]]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        assert Message.kinds.setdefault(cls.__name__, cls) is cls


def encode(number: int, message: Message) -> bytes:
    return to_json([number, type(message).__name__, message.model_dump()]) + b"\n"


def decode(line: bytes) -> tuple[int, Message]:
    number, kind, fields = json.loads(line)
    return number, Message.kinds[kind].model_validate(fields)


class LoadProject(Message):
    """Begins a run. The worker forgets the last one's plans, `e2e.yaml` and Python."""

    root: str
    config: str | None
    text: str | None  # as the parent linted it, even if the file has changed since
    settings: Settings


class LoadPlan(Message):
    path: str
    text: str


class Making(BaseModel):
    """The job runs no case, but makes a saved state."""

    state: str
    case: str  # the id of a case that needs it
    into: str


class Job(Message):
    """One session of the loaded plan: a fresh case, or the cases of a shared session."""

    folders: dict[str, str] = {}  # for each case's id, in order, where its evidence goes
    more: bool = False  # another job of this plan is waiting, so launching ahead is likely to pay
    reuses: bool = False  # it may run in the session that the job before has kept
    keeps: bool = False  # a job that could reuse its session is waiting
    state: str | None = None  # the folder of the saved state that it starts from
    copies: dict[str, str] = {}  # by an app's name, the copy that is run in its place
    making: Making | None = None
    failing_on_lint: list[str] = []  # the ids of its cases that a warning of lint's fails, under `strict`
    # For `e2e prove`:
    tells_saved: bool = False
    fault: str | None = None  # a patch for a copy of the app's folder
    trial: Trial | None = None  # how the last case is altered
    mutation: Mutation | None = None
    haste: dict[str, tuple[float, float]] | None = None  # the `Limits` of a run with a mutation


class EndSession(Message):
    """No job will come for the session that the last one has kept."""


class TearDown(Message):
    """Runs the loaded plan's teardown in the sandbox that a killed worker has left."""

    scratch: str  # that worker's, which holds the record of what it owed
    evidence: str


class Cancel(Message):
    """Drops an order that is under way. A running case is still torn down and reported."""


class ControlMessage(Message):
    """No order, but a word to the one that is under way."""


class Resume(ControlMessage):
    """The answer to `Paused`."""


class LimitBegan(Message):
    """The time limit of a case, or of its teardown, has begun."""

    seconds: float


class StepProgress(Message):
    doing: str
    place: Place | None
    seconds: float | None  # its own time limit


class CaseBegan(Message):
    id: str
    after: list[str] = []  # the cases that have run in its app, if that is reused


class CaseOpened(Message):
    """Its fixtures and apps have started, or failed to."""


class CasePaused(Message):
    result: CaseResult


class CaseEnded(Message):
    result: CaseResult
    saved: dict[str, Any] = {}


class Done(Message):
    spent: bool = False  # the process is of no further use


class JobRefused(Message):
    reason: str
