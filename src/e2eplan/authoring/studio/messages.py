"""What the studio's server and its two child processes say. The page's requests are passed on as they are."""

from typing import Any

from pydantic import BaseModel

from e2eplan.worker.protocol import ControlMessage, Message

FOR_RUNS = ("ListAgain", "DescribeCase", "ListWords", "RunCases", "StopRun", "SetWatching")  # kinds of request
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
