"""Finds and changes a folder's path or a fixture's port where programs have stored it: in text files and SQLite."""

import json
import mmap
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

_SQLITE = b"SQLite format 3\0"
_OF_SQLITE = ("-wal", "-shm", "-journal")
_BEFORE_A_PORT = re.compile(rb"(?i)(?:(?:127\.0\.0\.1|localhost|\[::1\])(?:\\?:|%3A)|port[^\w\0]{1,24})\Z")

Column = tuple[str, str]  # a table and one of its columns, both quoted


class Stored(NamedTuple):
    """Where a file holds what is to change."""

    as_text: bool = False
    columns: tuple[Column, ...] = ()
    otherwise: bool = False  # in a form that cannot be changed


class Replacements(NamedTuple):
    """Replaces texts, all in one pass, so that one's new value may be another's old one."""

    new: dict[bytes, bytes]  # for each old text
    counts: Callable[[re.Match[bytes]], object] = bool  # whether an old text is to change where it was found

    @property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(b"|".join(map(re.escape, self.new)))

    def is_in(self, data: bytes | mmap.mmap) -> bool:
        return any(data.find(old, 0) >= 0 for old in self.new) and any(map(self.counts, self._pattern.finditer(data)))

    def applied_to(self, data: bytes) -> bytes:
        return self._pattern.sub(lambda found: self.new[found[0]] if self.counts(found) else found[0], data)


def of_folder(old: str, new: str) -> Replacements:
    """As it is, inside JSON, and inside a file URL. They differ on Windows."""
    spellings = ([folder, json.dumps(folder)[1:-1], Path(folder).as_posix()] for folder in (old, new))
    return Replacements({os.fsencode(one): os.fsencode(other) for one, other in zip(*spellings, strict=True)})


def of_ports(ports: Mapping[int, int]) -> Replacements:
    return Replacements({b"%d" % old: b"%d" % new for old, new in ports.items()}, _is_a_port)


def _is_a_port(number: re.Match[bytes]) -> bool:
    """It is one after this machine's name, after a word that ends in `port`, or all alone."""
    start, end = number.span()
    before, after = number.string[max(0, start - 32) : start], number.string[end : end + 32]
    return not after[:1].isdigit() and bool(_BEFORE_A_PORT.search(before) or not (before or after.strip()))


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def where_in(file: Path, change: Replacements) -> Stored:
    if not change.new or not file.stat().st_size or file.name.endswith(_OF_SQLITE):
        return Stored()
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        found = change.is_in(data)
        if data[: len(_SQLITE)] != _SQLITE:
            return Stored(as_text=True) if found and data.find(b"\0") < 0 else Stored(otherwise=found)
    try:
        with _opened(file, change) as database:
            holding = list(_columns(database, change))
            columns = tuple(column for column, kind in holding if kind == "text")
            _change(database, columns)  # a trial, as it may need an extension of the app's
            return Stored(columns=columns, otherwise=len(columns) < len(holding))
    except sqlite3.Error:
        return Stored(otherwise=found)


def _opened(file: Path, change: Replacements) -> "closing[sqlite3.Connection]":
    database = sqlite3.connect(file, isolation_level=None)
    database.create_function("e2e_holds", 1, lambda value: change.is_in(value or b""))
    database.create_function("e2e_changed", 1, change.applied_to)
    return closing(database)


def _columns(database: sqlite3.Connection, change: Replacements) -> Iterator[tuple[Column, str]]:
    """Each column that holds what is to change, with the type of the values that do."""
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall():
        for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table]).fetchall():
            source, column = _quoted(table), _quoted(name)
            value = f"CAST({column} AS BLOB)"
            likely = " OR ".join([f"instr({value}, ?)"] * len(change.new))  # far quicker than a call of Python
            query = f"SELECT DISTINCT typeof({column}) FROM {source} WHERE ({likely}) AND e2e_holds({value})"
            yield from (((source, column), kind) for (kind,) in database.execute(query, [*change.new]).fetchall())


def _change(database: sqlite3.Connection, columns: tuple[Column, ...]) -> None:
    """Leaves the transaction open. Nothing else may change, so the app's triggers are set aside."""
    if not columns:
        return
    database.execute("BEGIN")
    schema = database.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
    triggers = {name: sql for kind, name, sql in schema if kind == "trigger"}
    for name in triggers:
        database.execute(f"DROP TRIGGER {_quoted(name)}")
    for table, name in columns:
        holds = f"typeof({name}) = 'text' AND e2e_holds(CAST({name} AS BLOB))"
        database.execute(f"UPDATE {table} SET {name} = CAST(e2e_changed(CAST({name} AS BLOB)) AS TEXT) WHERE {holds}")
    for _, name, sql in schema:
        # A full-text index is made from the text, unless it keeps none.
        if re.match(r"""(?is)CREATE VIRTUAL TABLE.*\bUSING\s+fts(?!.*\bcontent\s*=\s*(''|""))""", sql or ""):
            database.execute(f"INSERT INTO {_quoted(name)}({_quoted(name)}) VALUES ('rebuild')")
    for sql in triggers.values():
        database.execute(sql)


def change_in(file: Path, stored: Stored, change: Replacements) -> None:
    if stored.columns:
        with _opened(file, change) as database:
            _change(database, stored.columns)
            database.commit()
    elif stored.as_text:
        before, data = file.stat(), change.applied_to(file.read_bytes())
        file.chmod(0o600)
        file.write_bytes(data)
        file.chmod(before.st_mode)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
