"""What the flags of a run say to each of its sessions."""

from pydantic import BaseModel, ConfigDict

INTERRUPTED = "the run was interrupted"


class Settings(BaseModel):
    """What holds for a whole run."""

    model_config = ConfigDict(defer_build=True)

    app: str | None = None
    vars: dict[str, str] = {}
    update: bool = False
    record: bool = False
    live: bool = False
    headed: bool = False
    keep: bool = False
    keep_trace: bool = False
    video: bool = False
    pause: bool = False
    build: bool = True
    trace: bool = True
    pictures: bool = True
    strict: bool = False
    watch: bool = False  # another run will follow
    is_open_ended: bool = False  # steps are typed as it goes, so it is ready for any
    code_coverage: bool = False
    code_inbox: str | None = None  # where the run wants the scripts for that
