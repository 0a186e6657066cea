"""What the parent tells a worker, as one line of JSON each."""

from pydantic import BaseModel, ConfigDict


class Job(BaseModel):
    """One session: a fresh case, or the cases of a shared session."""

    model_config = ConfigDict(defer_build=True)

    plan: str
    folders: dict[str, str]  # for each case's id, in order, where its evidence goes
    more: bool = False  # another job of this plan is waiting, so launching ahead is likely to pay
    # For `e2e prove`:
    fault: str | None = None  # a patch for a copy of the app's folder
    hollow_seconds: float | None = None  # the last case runs without its actions, and waits this long in all
