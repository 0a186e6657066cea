"""Finds and changes a folder's path where programs have stored it: in text files and in SQLite databases."""

import json
import mmap
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

_SQLITE = b"SQLite format 3\0"
_OF_SQLITE = ("-wal", "-shm", "-journal")

Column = tuple[str, str]  # a table and one of its columns, both quoted


def _spellings(folder: str) -> list[bytes]:
    """As it is, inside JSON, and inside a file URL. They differ on Windows."""
    return [os.fsencode(text) for text in (folder, json.dumps(folder)[1:-1], Path(folder).as_posix())]


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def where_in(file: Path, folder: str) -> list[Column] | bool | None:
    """The columns of a database that hold the path; True for a text that does; None if it cannot be changed there."""
    if not file.stat().st_size or file.name.endswith(_OF_SQLITE):
        return False
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[: len(_SQLITE)] != _SQLITE:
            found = any(data.find(spelling) >= 0 for spelling in _spellings(folder))
            return found and (data.find(b"\0") < 0 or None)
    try:
        with closing(sqlite3.connect(file)) as database:
            return list(_columns(database, folder))
    except sqlite3.Error:
        return False


def _columns(database: sqlite3.Connection, folder: str) -> Iterator[Column]:
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall()
    for (table,) in tables:
        for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table]).fetchall():
            column = _quoted(table), _quoted(name)
            with suppress(sqlite3.OperationalError):  # it needs an extension of the app's
                if database.execute(f"SELECT 1 FROM {column[0]} WHERE {_holds(column)}", [folder]).fetchone():
                    yield column


def _holds(column: Column) -> str:
    return f"typeof({column[1]}) = 'text' AND instr({column[1]}, ?1)"


def change_in_text(file: Path, old: str, new: str) -> None:
    before, data = file.stat(), file.read_bytes()
    for spellings in dict.fromkeys(zip(_spellings(old), _spellings(new), strict=True)):
        data = data.replace(*spellings)
    file.chmod(0o600)
    file.write_bytes(data)
    file.chmod(before.st_mode)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def change_in_database(file: Path, columns: list[Column], old: str, new: str) -> None:
    with closing(sqlite3.connect(file)) as database, database:
        for column in columns:
            table, name = column
            database.execute(f"UPDATE {table} SET {name} = replace({name}, ?1, ?2) WHERE {_holds(column)}", [old, new])
