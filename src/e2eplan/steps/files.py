"""Files and databases"""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.source import as_text
from e2eplan.base.spec import Data, Text, Texts
from e2eplan.language.picks import Missing
from e2eplan.steps.base import Action, Probe, Query, Step, step
from e2eplan.steps.context import StepContext
from e2eplan.steps.formats import format_of, parse, serialise
from e2eplan.steps.paths import existing_input, in_workspace
from e2eplan.steps.trees import Tree
from e2eplan.system.keeper import remove_tree


@step
class Write(Action):
    """Writes a file, and makes its folders."""

    write: Text
    with_: Any = Field(alias="with")
    """Text; or a mapping or list, which is written in the file's format: JSON, JSONL, YAML or TOML."""
    append: bool = False
    """Adds to the end of the file."""
    executable: bool = False
    """Makes the file executable."""

    async def run(self, context: StepContext) -> None:
        path = in_workspace(self.write, context)
        if not isinstance(self.with_, dict | list):
            text = "" if self.with_ is None else as_text(self.with_)
        elif kind := format_of(path):
            text = serialise(self.with_, kind)
        else:
            raise Failure(f"{path.name} has no suffix of JSON, JSONL, YAML or TOML; give text, such as with `| tojson`")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if self.append else "w", encoding="utf-8", newline="") as file:
            file.write(text)
        if self.executable:
            path.chmod(0o755)


@step
class Copy(Action):
    """Copies a file or a folder from beside the plan, or else from the workspace."""

    copy_: Text = Field(alias="copy")
    to: Text
    """The copy's own path. A folder is merged into one that exists."""

    async def run(self, context: StepContext) -> None:
        source, copy = existing_input(self.copy_, self, context), in_workspace(self.to, context)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            await asyncio.to_thread(shutil.copytree, source, copy, symlinks=True, dirs_exist_ok=True)
        elif copy.is_dir():
            raise Failure(f"`to` is the copy's own path, and {self.to} is a folder; add /{source.name}")
        else:
            await asyncio.to_thread(shutil.copy, source, copy)


@step
class Remove(Action):
    """Deletes a file or a folder inside the sandbox. It must exist."""

    remove: Text

    async def run(self, context: StepContext) -> None:
        path = in_workspace(self.remove, context)
        if not path.parent.resolve().is_relative_to(context.workspace.parent):
            raise Failure(f"{path} is outside the sandbox, so it is not removed")
        if path.is_dir() and not path.is_symlink():
            remove_tree(str(path))
        else:
            path.unlink()


class Database(Step):
    db: Text
    """The SQLite file."""
    with_: Data = Field(None, alias="with")
    """Values for the statement's `?` (a list) or `:name` (a mapping)."""

    def execute(self, address: str, seconds: float) -> list[dict[str, Any]]:
        deadline = time.monotonic() + seconds
        with closing(sqlite3.connect(address, uri=True, timeout=seconds)) as connection, connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            try:
                cursor = connection.execute(self.argument, self.with_ or ())
            except sqlite3.ProgrammingError as error:
                if self.with_ or "one statement" not in str(error):
                    raise
                cursor = connection.executescript(self.argument)
            names = [column[0] for column in cursor.description or ()]
            return [
                {
                    name: value.hex() if isinstance(value, bytes) else value
                    for name, value in zip(names, row, strict=True)
                }
                for row in cursor
            ]


@step
class Sql(Database, Query):
    """Runs SQL statements on a SQLite file, which is made if need be. Yields the rows of a lone statement."""

    sql: Text

    async def run(self, context: StepContext) -> Any:
        path = in_workspace(self.db, context)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            return await asyncio.to_thread(self.execute, path.as_uri(), context.seconds_left)
        except sqlite3.Error as error:
            raise Failure(f"SQLite: {error}") from None


@step
class Rows(Database, Probe):
    """Yields the rows of a query, each a mapping by column. The file is opened read-only."""

    rows: Text

    async def read(self, context: StepContext) -> Any:
        if not (path := in_workspace(self.db, context)).is_file():
            return Missing(f"there is no {path}")
        try:
            return await asyncio.to_thread(self.execute, f"{path.as_uri()}?mode=ro", context.seconds_left + 0.5)
        except sqlite3.Error as error:
            raise NotYet(f"SQLite: {error}") from None


def read_file(path: Path) -> bytes | Missing:
    if not path.exists():
        return Missing(f"there is no {path}")
    if not path.is_file():
        raise NotYet(f"{path} is no file; for a folder, use `tree`")
    if path.stat().st_size > limits.MESSAGE_BYTES:
        raise Failure(f"{path} is larger than {limits.MESSAGE_BYTES // 2**20} MB")
    return path.read_bytes()


@step
class File(Probe):
    """Yields what a file holds: parsed if it is JSON, JSONL, YAML or TOML, else as text."""

    file: Text
    as_: Literal["text", "hex", "json", "jsonl", "yaml", "toml"] | None = Field(None, alias="as")
    """`text` or `hex` for what is stored; or a format, where the suffix does not tell it."""

    @property
    def _format(self) -> str:
        return self.as_ or format_of(Path(self.file)) or "text"

    def is_textual(self) -> bool:
        return self._format in ("text", "hex")

    async def read(self, context: StepContext) -> Any:
        path = in_workspace(self.file, context)
        stored = read_file(path)
        if isinstance(stored, Missing) or (self.given == ["same_as"] and not self.pick and not self.save):
            return stored
        if self.is_textual():
            return stored.hex() if self._format == "hex" else stored.decode(errors="replace")
        return parse(stored.decode("utf-8-sig", errors="replace"), self._format, path)


@step
class FileTree(Probe):
    """Yields a folder's files, as a mapping from each path to its `sha256` and whether it is `executable`."""

    tree: Text | None
    ignore: Texts = []
    """Paths to leave out, written as in `.gitignore`."""

    async def read(self, context: StepContext) -> Any:
        if not (path := in_workspace(self.tree or ".", context)).is_dir():
            return Missing(f"there is no folder {path}")
        try:
            return await asyncio.to_thread(Tree, path, self.ignore)
        except FileNotFoundError as error:
            raise NotYet(f"{error.filename} went away while the folder was read") from None
