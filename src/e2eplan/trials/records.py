"""What `e2e prove` asks of a trial, and what the trial finds."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FINDINGS = "trial.jsonl"  # in the trial's evidence

TrialKind = Literal["without-actions", "without-the-app", "step-by-step", "from-the-restart", "without-the-setup"]


class Trial(BaseModel):
    model_config = ConfigDict(defer_build=True)

    kind: TrialKind
    seconds: float  # that the whole case took, which was enough for its claims to come true, and a margin
    saved: dict[str, Any]  # by the case, when it ran whole
    claims: list[int]  # the indexes of those that are not proven yet
    own_probes: list[str]  # the places of those that the plan's own steps make true, with no app
    decisive: bool  # the case has no proven claim yet
    doubts_input: bool = False  # what a field holds because a step entered it is not the app's doing


class Finding(BaseModel):
    """What became of one probe, when its claim was judged."""

    model_config = ConfigDict(defer_build=True)

    claim: int
    at: str  # its file, line and column, which are the same in each trial
    words: str
    reads_the_app: bool
    reads_back: bool  # what the plan's own JavaScript assigned
    holds: bool
    was_false: str | None = None  # at an earlier moment, such as "before `click: delete`"
