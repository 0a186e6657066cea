"""Files and databases"""

import asyncio
import codecs
import errno
import hashlib
import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import Field

from e2eplan.base.errors import Failure, NotYet, Problem
from e2eplan.base.readings import UNDECODED, Reading, gathered, in_hex, where_undecoded
from e2eplan.base.source import Position, as_text, plain_data
from e2eplan.base.spec import Data, Text, Texts, as_list, check, resolve
from e2eplan.base.walking import why_unreadable
from e2eplan.documents.kinds import Content, content_kind
from e2eplan.language.doubts import fail_unless_silenced, slip
from e2eplan.language.judgements import Missing
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Bare, Probe, Query, Step, Yields, step
from e2eplan.steps.files.copying import copy_file, copy_folder
from e2eplan.steps.files.disk import Encoding, off_the_loop, read_file, stat_of, text_of_file
from e2eplan.steps.files.formats import format_of, parse, serialise
from e2eplan.steps.files.globs import demand_no_match, demand_whole_names
from e2eplan.steps.files.outside import MayChangeOutside, demand_changeable, refusal_to_change
from e2eplan.steps.files.paths import existing_input, in_workspace, output_path
from e2eplan.steps.files.sql_quotes import unknown_columns
from e2eplan.steps.files.trees import Tree
from e2eplan.system.keeper import remove_tree

_QUERY = re.compile(r"(?i)(?:^|;)(?:\s|--.*\n)*(?:select\b|pragma \w+\s*(?:;|$))")


def _without_waiting(path: str, flags: int) -> int:
    try:
        return os.open(path, flags | getattr(os, "O_NONBLOCK", 0), 0o666)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise NotYet(f"{path} is a pipe that nothing reads") from None
        raise


@step
class Write(MayChangeOutside, Action):
    """Writes a file, and makes its folders. A path that ends in `/`, with an empty `with`, makes only the folder."""

    write: Text
    with_: Any = Field(alias="with")
    """Text; or a mapping or list, which is written in the file's format: JSON, JSONL, YAML, TOML, Word, Excel or
    PowerPoint.
    """
    key: Text | Annotated[list[Text], Field(min_length=1)] | None = None
    """Sets only this key of a JSON, YAML or TOML file that exists, as in `editor.size`, or `[editor, size]`."""
    append: bool = False
    """Adds to the end of the file."""
    executable: bool = False
    """Makes the file executable."""

    async def run(self, context: StepContext) -> None:
        path = output_path(self.write, self, context)
        if self.key is not None:
            return await self._set_key(self.key.split(".") if isinstance(self.key, str) else self.key, path, context)
        if self.write.endswith("/") and not self.with_:
            return path.mkdir(parents=True, exist_ok=True)
        if content := content_kind(path, self.with_):
            return await self._write_document(resolve(content, self.with_, self.with_at, context.scope), path, context)
        if not isinstance(self.with_, dict | list):
            text = "" if self.with_ is None else as_text(self.with_)
        elif kind := format_of(path):
            text = serialise(self.with_, kind)
        else:
            raise Failure(f"{path.name} has no suffix of JSON, JSONL, YAML or TOML; give text, such as with `| tojson`")
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a" if self.append else "w", encoding="utf-8", newline="", opener=_without_waiting) as file:
            file.write(text)
        if self.executable:
            path.chmod(0o755)
        return None

    @property
    def with_at(self) -> Position:
        at = self.at("with")
        assert at
        return at

    async def _set_key(self, keys: list[str], path: Path, context: StepContext) -> None:
        from e2eplan.steps.files.one_key import with_key_set

        kind = "json" if path.suffix == ".jsonc" else format_of(path)
        if kind not in ("json", "yaml", "toml"):
            raise Failure(f"`key` needs a file with the suffix of JSON, YAML or TOML, and this is {path.name}")
        if not isinstance(stored := read_file(path), bytes):
            raise NotYet(f"there is no {path}; to make a new file, leave out `key`")
        mark = codecs.BOM_UTF8 * stored.startswith(codecs.BOM_UTF8)
        try:
            text, value = stored.decode("utf-8-sig"), plain_data(self.with_)
            changed = await off_the_loop(lambda _: with_key_set(text, kind, keys, value), context)
        except (ValueError, TypeError, RecursionError) as error:
            raise Failure(f"`{'.'.join(keys)}` cannot be set in {path.name}: {error}", at=self.at("key")) from None
        path.write_bytes(mark + changed.encode())

    def lint_problems(self) -> Iterable[Problem]:
        if self.key is not None and (self.append or self.executable):
            yield Problem(self.with_at, "invalid", "`key` goes with neither `append` nor `executable`")
        content = content_kind(Path(self.write), self.with_)
        if content and self.append:
            yield Problem(self.with_at, "invalid", "a document cannot be added to; `replace` text in it instead")
        yield from check(content, self.with_, self.with_at)[1] if content else ()

    async def _write_document(self, content: Content, path: Path, context: StepContext) -> None:
        from e2eplan.documents.writing import document_of

        before = stored if isinstance(stored := read_file(path), bytes) else None
        data = await off_the_loop(partial(document_of, content, path, before), context)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


@step
class Copy(MayChangeOutside, Action):
    """Copies a file or a folder from beside the plan, or else from the workspace."""

    copy_: Text = Field(alias="copy")
    to: Text
    """The copy's own path. A folder is merged into one that exists."""

    async def run(self, context: StepContext) -> None:
        source, copy = existing_input(self.copy_, self, context), output_path(self.to, self, context)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            gate = partial(demand_changeable, step=self, context=context)
            await off_the_loop(partial(copy_folder, source, copy, gate), context)
        elif copy.is_dir():
            raise Failure(f"`to` is the copy's own path, and {self.to} is a folder; add /{source.name}")
        else:
            await off_the_loop(partial(copy_file, source, copy), context)


@step
class Remove(Action):
    """Deletes a file or a folder inside the sandbox. It must exist."""

    remove: Text

    async def run(self, context: StepContext) -> None:
        demand_changeable(path := in_workspace(self.remove, context), self, context, removing=True)
        if path.is_dir() and not path.is_symlink():
            await asyncio.to_thread(remove_tree, str(path))
            if path.exists():
                raise Failure(f"part of {path} could not be removed")
        else:
            path.unlink()


class Database(Step):
    db: Text
    """The SQLite file."""
    with_: Data = Field(None, alias="with")
    """Values for the statement's `?` (a list) or `:name` (a mapping)."""

    def execute(self, address: str, seconds: float, context: StepContext) -> list[dict[str, Any]] | None:
        """The rows, or None where there is no one query that could have any."""
        refusals: list[Failure] = []

        def authorise(action: int, name: str | None, *_: Any) -> int:
            if action == sqlite3.SQLITE_ATTACH and (refusal := self._refusal_to_attach(name, context)):
                refusals.append(refusal)
                return sqlite3.SQLITE_DENY
            return sqlite3.SQLITE_OK

        try:
            return self._execute(address, seconds, authorise, context)
        except sqlite3.Error as error:
            raise refusals[0] if refusals else error from None

    def _refusal_to_attach(self, name: str | None, context: StepContext) -> Failure | None:
        """SQLite attaches the target of `VACUUM INTO` too. It tells a name only if that is written out."""
        if name is None:
            if isinstance(self, MayChangeOutside) and self.outside:
                return None
            return Failure("ATTACH may lead outside the sandbox; write the file's name into the statement, in quotes")
        if name.startswith("file:"):
            from urllib.request import url2pathname  # slow to import

            address = urlsplit(name)
            if parse_qs(address.query).get("mode") in (["ro"], ["memory"]):
                return None
            name = url2pathname(address.path)
        return None if name in ("", ":memory:") else refusal_to_change(Path(name).absolute(), self, context)

    def _execute(
        self, address: str, seconds: float, authorise: Callable[..., int], context: StepContext
    ) -> list[dict[str, Any]] | None:
        deadline = time.monotonic() + seconds
        with closing(sqlite3.connect(address, uri=True, timeout=seconds)) as connection, connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            connection.set_authorizer(authorise)
            try:
                cursor = connection.execute(self.argument, self.with_ or ())
            except sqlite3.ProgrammingError as error:
                if self.with_ or "one statement" not in str(error):
                    raise
                cursor = connection.executescript(self.argument)
            if cursor.description is None:
                return None
            for name, meant in unknown_columns(connection, self.argument, self.with_ or ()):
                message = f'there is no column "{name}", so SQLite reads it as text'
                raise Failure(f"{message}; " + (f"did you mean `{meant}`?" if meant else "put text in single quotes"))
            names = [column[0] for column in cursor.description]
            rows = cursor.fetchall()
            self._mind_namesakes(names, rows)
            return [
                {
                    name: in_hex(value, f"the BLOB in `{name}`") if isinstance(value, bytes) else value
                    for name, value in zip(names, row, strict=True)
                }
                for row in rows
            ]

    def _mind_namesakes(self, names: list[str], rows: list[Any]) -> None:
        """Of a join's columns that share a name, a row keeps the last."""
        assert isinstance(self, Yields)
        for name in {name for name in names if names.count(name) > 1}:
            written = repr([self.pick, *((it.expected, self._source and self._source[it.key]) for it in self.each)])
            is_judged = self.has("golden") or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", written)
            if is_judged and any(
                len({it for key, it in zip(names, row, strict=True) if key == name}) > 1 for row in rows
            ):
                message = f"several columns are named `{name}`, and only the last is judged; name them apart with `as`"
                fail_unless_silenced(slip("near-miss", message), self.at(self.verb))


@step
class Sql(MayChangeOutside, Database, Query):
    """Runs SQL statements on a SQLite file, which is made if need be. Yields the rows of a lone statement."""

    sql: Text
    always_exists = True
    checks_itself = False

    def without_matcher(self, value: Any) -> Bare:
        return Bare.PROVES_NOTHING if value or self.sql.lstrip().lower().startswith("select") else Bare.DOUBTFUL

    async def run(self, context: StepContext) -> Any:
        path = in_workspace(self.db, context)
        if not (refusal := refusal_to_change(path, self, context)):
            path.parent.mkdir(parents=True, exist_ok=True)
        address = path.as_uri() + "?mode=ro" * bool(refusal)  # statements that only read change nothing
        try:
            rows = await asyncio.to_thread(self.execute, address, context.seconds_left, context)
        except sqlite3.Error as error:
            if refusal and re.match("SQLITE_(READONLY|CANTOPEN)", getattr(error, "sqlite_errorname", "")):
                raise refusal from None
            raise Failure(f"SQLite: {error}") from None
        if rows is None and (self.given or self.save) and _QUERY.search(self.sql):
            raise Failure("several statements yield no rows to judge; put the query in a step of its own")
        return gathered(rows or [], 2).lean


@step
class Rows(Database, Probe):
    """Yields the rows of a query, each a mapping by column. The file is opened read-only."""

    rows: Text

    async def read(self, context: StepContext) -> Any:
        if stat_of(path := in_workspace(self.db, context)) is None:
            await demand_no_match(self.db, context)
            return Missing(f"there is no {path}", path)
        if not path.is_file():
            raise NotYet(f"{path} is no file")
        address, seconds = f"{path.as_uri()}?mode=ro", context.seconds_left + 0.5
        try:
            rows = await asyncio.to_thread(self.execute, address, seconds, context)
        except sqlite3.Error as error:
            raise NotYet(f"SQLite: {error}") from None
        if rows is None:
            raise Failure("`rows` takes one query, and this is several statements, or one that has no columns")
        return gathered(rows, 2).lean


@step
class File(Probe):
    """Yields what a file holds: parsed if it is JSON, JSONL, YAML or TOML, else as text."""

    file: Text
    as_: Literal["text", "hex", "json", "jsonl", "yaml", "toml", "document"] | None = Field(None, alias="as")
    """`text` or `hex` for what is stored; or a format, where the suffix does not tell it. `document` reads a Word,
    Excel, PowerPoint, PDF or zip file, and yields its `text` and its parts.
    """
    encoding: Encoding = "utf-8"
    """The encoding of its text, such as `utf-16` or `gbk`."""
    _last: tuple[Any, bytes | None] = (None, None)

    @property
    def _format(self) -> str:
        return self.as_ or format_of(Path(self.file)) or "text"

    def is_textual(self) -> bool:
        return self._format in ("text", "hex") or (
            self._format == "document" and "sheets" not in (self.pick or "sheets")
        )

    async def read(self, context: StepContext) -> Any:
        path = in_workspace(self.file, context)
        if isinstance(stored := read_file(path), Missing):
            await demand_no_match(self.file, context)
        if isinstance(stored, Missing) or (self.given == ["same_as"] and not self.pick and not self.save):
            return stored
        self._last = (content := await self._content(stored, path, context)).value, stored
        # An empty YAML file holds null, but it is there.
        return stored if content.value is None and self.expected("exists") is False and not self.pick else content

    def bytes_behind(self, value: Any) -> bytes | None:
        return self._last[1] if value is self._last[0] else None

    async def _content(self, stored: bytes, path: Path, context: StepContext) -> Reading:
        if self._format == "hex":
            return Reading(stored.hex())
        if self._format == "document":
            return await _document(stored, path, context)
        text = text_of_file(stored, path, self.encoding)
        if self._format == "text":
            return text
        data = parse(text.value, self._format, path)
        return where_undecoded(data, text.gaps) if UNDECODED in text.value else Reading(data, text.gaps)


_last_read: dict[tuple[bytes, Path], Reading] = {}  # a waiting probe reads the same file many times


async def _document(stored: bytes, path: Path, context: StepContext) -> Reading:
    from e2eplan.documents.reading import read_document

    if (key := (hashlib.sha256(stored).digest(), path)) not in _last_read:
        value = await off_the_loop(partial(read_document, stored, path), context)
        _last_read.clear()
        _last_read[key] = value
    return _last_read[key]


@step
class FileTree(Probe):
    """Yields a folder's files, as a mapping from each path to its `sha256` and whether it is `executable`."""

    tree: Text | None
    ignore: Texts = []
    """Paths to leave out, written as in `.gitignore`."""

    async def read(self, context: StepContext) -> Any:
        if stat_of(path := in_workspace(self.tree or ".", context)) is None or not path.is_dir():
            await demand_no_match(self.tree or ".", context)
            return Missing(f"there is no folder {path}")
        try:
            tree = await off_the_loop(partial(Tree, path, self.ignore), context)
        except FileNotFoundError as error:
            raise NotYet(f"{error.filename} went away while the folder was read") from None
        except OSError as error:
            raise NotYet(why_unreadable(error)) from None
        if self.pick in (None, "keys(@)"):
            mappings = filter(None, (self, self.expected("not")))
            demand_whole_names([name for it in mappings for name in as_list(it.expected("contains"))], tree)
        return tree
