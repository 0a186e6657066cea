"""SQLite reads a double-quoted name that no column has as text, so a misspelt column is no error to it."""

import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from e2eplan.base.errors import nearest

_TOKEN = re.compile(r"""'[^']*'|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|"((?:[^"]|"")+)\"""", re.DOTALL)
_BEFORE_A_VALUE = re.compile(r"(?i)(?:[=<>|]|\b(?:like|glob|is|is not|when|then|else|between|in\s*\([^()]*))\s*$")
_BEFORE_A_COLUMN = re.compile(r"(?i)\b(?:select|distinct|where|by|having|on)[\s(]*$")
_AFTER_A_COLUMN = re.compile(r"(?i)[\s)]*(?:[=<>!]|(?:is|in|not|like|glob|between|from)\b)")
_COLUMNS = "select c.name from sqlite_master t, pragma_table_info(t.name) c where t.sql not like 'create virtual%'"


def unknown_columns(connection: sqlite3.Connection, query: str, values: Any) -> Iterator[tuple[str, str | None]]:
    """Each such name that stands where a column would, and the column that it nearly is."""
    for token in _TOKEN.finditer(query):
        before, name, after = query[: token.start()], token[1], query[token.end() :]
        if not name or "`" in name or _BEFORE_A_VALUE.search(before[-2000:]):
            continue
        try:
            connection.execute(f"explain {before}`{name}`{after}", values)
        except sqlite3.Error as error:
            if "no such column" in str(error):
                close = nearest(name, [column for (column,) in connection.execute(_COLUMNS)], cutoff=0.75)
                if _BEFORE_A_COLUMN.search(before[-2000:]) or _AFTER_A_COLUMN.match(after):
                    yield name, close
