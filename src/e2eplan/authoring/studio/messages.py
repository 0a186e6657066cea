"""What the page may ask, and what the studio's two child processes say. Requests are passed on as they are."""

from typing import Any, Literal

from pydantic import BaseModel

from e2eplan.authoring.children.messages import Ticketed
from e2eplan.authoring.recording.input.events import Input
from e2eplan.worker.protocol import ControlMessage, Message

EMPTY_RUN: dict[str, Any] = {"total": 0, "results": {}, "running": {}}  # the page needs these in each post of a run
KeptEntries = list[tuple[str, bool, str]]  # each as YAML, whether it is a claim, and the doubt about it


class Post(Message):
    """Replaces one part of what the page shows. None removes it."""

    key: str
    value: Any


class NewSecret(ControlMessage):
    """A password that was typed. It goes on to the process that runs plans, and never to the page."""

    name: str
    value: str


class Kept(BaseModel):
    """The open case, as the server keeps it for the next start of the app."""

    plan: str = ""
    case: str = ""
    app: str = ""
    entries: KeptEntries | None = None  # None if they are as in the file
    original: str | None = None  # the case that those were made from
    secrets: list[str] = []


class KeepCase(Message):
    kept: Kept
    entries: KeptEntries
    edit: str  # the same for all the changes that one act of the person makes
    recording: bool


class HoldCase(Message):
    """The order to open an app, and to answer requests about it until it is cancelled."""

    kept: Kept
    until: int | None
    recording: bool


class ServeRuns(Message):
    """The order to answer requests about plans and runs until it is cancelled."""

    workers: int | None


# For the server itself.


class OpenCase(Ticketed):
    plan: str = ""
    case: str = ""  # none begins a new one
    app: str = ""
    until: int | None = 0  # as in `RunOn`
    recording: bool = False


class RestartCase(Ticketed):
    until: int | None = 0


class Undo(Ticketed):
    again: bool = False  # redoes what was undone


class CloseCase(Ticketed):
    pass


# For the process that runs plans.


class ForRuns(Ticketed):
    pass


class ListAgain(ForRuns):
    pass


class DescribeCase(ForRuns):
    key: str


class ListWords(ForRuns):
    """Asks for the verbs and their options, to complete a typed step."""


class RunCases(ForRuns):
    keys: list[str]
    plans: list[str]
    prove: bool = False


class StopRun(ForRuns):
    pass


class SetWatching(ForRuns):
    on: bool


# For the process that holds the open app.


class ForEditor(Ticketed):
    pass


class RunOn(ForEditor):
    until: int | None = None  # the number of entries that will have run; None is all, and then the case's end


class Halt(ForEditor):
    pass


class ChangeEntry(ForEditor):
    number: int
    text: str
    then_try: bool = False  # and change it only if it succeeds


class RemoveEntry(ForEditor):
    number: int


class SetEntries(ForEditor):
    entries: KeptEntries


class PutTarget(ForEditor):
    """Asks for the text of a step with another target."""

    text: str
    target: str


class MoveEntry(ForEditor):
    number: int
    by: Literal[-1, 1]


class TryTyped(ForEditor):
    text: str
    keep: bool = False


class AddClaim(ForEditor):
    that: str
    expect: str
    fills: int | None = None  # the number of a claim that is still a sentence
    before: list[str] = []  # steps that it needs, such as a hover


class CloseWindow(ForEditor):
    window: int


class SaveCase(ForEditor):
    id: str
    what: str
    why: str
    plan: str = ""


class SetRecording(ForEditor):
    on: bool


class AboutApp(ForEditor):
    """It needs the app to be open, and is no change to the case by itself."""


class SendInput(AboutApp):
    window: int
    event: Input


class PointAt(AboutApp):
    window: int
    x: float
    y: float
    purpose: Literal["hover", "pick", "claim"]


class FindTarget(AboutApp):
    text: str
    app: str = ""
    in_step: bool = False


class OfferForTraffic(AboutApp):
    event: int


class ListMenus(AboutApp):
    app: str = ""


class ChooseMenu(AboutApp):
    app: str = ""
    path: list[str]


class AnswerQuestion(ForEditor):
    question: int
    reply: int | str | list[str] | None
