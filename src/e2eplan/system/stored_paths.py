"""Finds and changes a folder's path where programs have stored it: in text files and in SQLite databases."""

import json
import mmap
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

_SQLITE = b"SQLite format 3\0"
_OF_SQLITE = ("-wal", "-shm", "-journal")

Column = tuple[str, str]  # a table and one of its columns, both quoted


class Stored(NamedTuple):
    """Where a file holds the path."""

    as_text: bool = False
    columns: tuple[Column, ...] = ()
    otherwise: bool = False  # in a form that cannot be changed


def _spellings(folder: str) -> list[bytes]:
    """As it is, inside JSON, and inside a file URL. They differ on Windows."""
    return [os.fsencode(text) for text in (folder, json.dumps(folder)[1:-1], Path(folder).as_posix())]


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def where_in(file: Path, folder: str) -> Stored:
    if not file.stat().st_size or file.name.endswith(_OF_SQLITE):
        return Stored()
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        found = any(data.find(spelling) >= 0 for spelling in _spellings(folder))
        if data[: len(_SQLITE)] != _SQLITE:
            return Stored(as_text=True) if found and data.find(b"\0") < 0 else Stored(otherwise=found)
    try:
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            holding = list(_columns(database, folder))
            columns = tuple(column for column, kind in holding if kind == "text")
            _change(database, columns, folder, folder)  # a trial, as it may need an extension of the app's
            return Stored(columns=columns, otherwise=len(columns) < len(holding))
    except sqlite3.Error:
        return Stored(otherwise=found)


def _columns(database: sqlite3.Connection, folder: str) -> Iterator[tuple[Column, str]]:
    """Each column that holds the path, with the type of the values that do."""
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall():
        for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table]).fetchall():
            source, column = _quoted(table), _quoted(name)
            query = f"SELECT DISTINCT typeof({column}) FROM {source} WHERE instr(CAST({column} AS BLOB), ?)"
            yield from (((source, column), kind) for (kind,) in database.execute(query, [folder.encode()]).fetchall())


def _change(database: sqlite3.Connection, columns: tuple[Column, ...], old: str, new: str) -> None:
    """Leaves the transaction open. Nothing but the paths may change, so the app's triggers are set aside."""
    if not columns:
        return
    database.execute("BEGIN")
    schema = database.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
    triggers = {name: sql for kind, name, sql in schema if kind == "trigger"}
    for name in triggers:
        database.execute(f"DROP TRIGGER {_quoted(name)}")
    for table, name in columns:
        holds = f"typeof({name}) = 'text' AND instr({name}, ?1)"
        database.execute(f"UPDATE {table} SET {name} = replace({name}, ?1, ?2) WHERE {holds}", [old, new])
    for _, name, sql in schema:
        # A full-text index is made from the text, unless it keeps none.
        if re.match(r"""(?is)CREATE VIRTUAL TABLE.*\bUSING\s+fts(?!.*\bcontent\s*=\s*(''|""))""", sql or ""):
            database.execute(f"INSERT INTO {_quoted(name)}({_quoted(name)}) VALUES ('rebuild')")
    for sql in triggers.values():
        database.execute(sql)


def change_in(file: Path, stored: Stored, old: str, new: str) -> None:
    if stored.columns:
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            _change(database, stored.columns, old, new)
            database.commit()
    elif stored.as_text:
        before, data = file.stat(), file.read_bytes()
        for spellings in dict.fromkeys(zip(_spellings(old), _spellings(new), strict=True)):
            data = data.replace(*spellings)
        file.chmod(0o600)
        file.write_bytes(data)
        file.chmod(before.st_mode)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
