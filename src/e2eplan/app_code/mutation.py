"""A change to the scripts of a running app, made as they are loaded, and the marks that show it took effect."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from e2eplan.app_code.model import World

INLINE_SCRIPT = re.compile(r"(<script\b[^>]*>)(.*?)(?=</script)", re.IGNORECASE | re.DOTALL)
ENTERED = "e2e:entered"
# A Node process has a hook that writes the mark. Elsewhere it is logged, past any replacement of `console.debug`.
_TELL = 'globalThis[Symbol.for("e2e.mark")]??globalThis.console.context().debug'
ON_ENTRY = f'globalThis[Symbol.for("{ENTERED}")]??=[({_TELL})("{ENTERED}")]'


class Edit(BaseModel):
    """Offsets count UTF-16 code units."""

    model_config = ConfigDict(defer_build=True)

    start: int
    end: int
    text: str


class MutatedScript(BaseModel):
    """A script, which is known by its text wherever it is loaded from."""

    model_config = ConfigDict(defer_build=True)

    script: str  # its id
    world: World
    digest: str
    name: str  # the end of its address, or nothing if it is inline
    is_module: bool  # it may be an ES module
    edits: list[Edit]  # from the last to the first

    def applied_to(self, text: str) -> str:
        """The lines that follow keep their numbers, so that a stack still leads to the right place."""
        units = text.encode("utf-16-le")
        for edit in self.edits:
            lines = "\n" * units[2 * edit.start : 2 * edit.end].decode("utf-16-le").count("\n")
            new = f"{edit.text[:-1]}{lines}{edit.text[-1:]}".encode("utf-16-le")
            units = units[: 2 * edit.start] + new + units[2 * edit.end :]
        return units.decode("utf-16-le")


class Mutation(BaseModel):
    model_config = ConfigDict(defer_build=True)

    targets: list[MutatedScript]
    marks: str  # a file that gets a line for each script that was changed, and `ENTERED` when the new body ran

    def among(self, *worlds: World) -> list[MutatedScript]:
        return [target for target in self.targets if target.world in worlds]

    def mark(self, line: str) -> None:
        with suppress(OSError), open(self.marks, "a", encoding="utf-8") as file:  # with no mark, it is `untried`
            file.write(f"{line}\n")

    def take_marks(self) -> set[str]:
        try:
            return set(Path(self.marks).read_text(encoding="utf-8").splitlines())
        except FileNotFoundError:
            return set()
        finally:
            Path(self.marks).unlink(missing_ok=True)
