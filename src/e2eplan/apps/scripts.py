"""The JavaScript that runs inside apps."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("js")


@cache
def script(name: str) -> str:
    """Its text, less the last semicolon, so that a file of one function is an expression."""
    return (FOLDER / f"{name}.js").read_text(encoding="utf-8").strip().removesuffix(";")


def finder() -> str:
    """`find.js`, with what it needs for any target."""
    return f"(...order) => ({script('find')})(...order, (element) => ({script('read')})([element], 'visible')[0])"


def reader(reading: str) -> str:
    """`read.js`, with what it needs for that reading."""
    if reading not in ("showing", "unhidden"):
        return script("read")
    return f"(elements, reading) => ({script('read')})(elements, reading, {script('showing')})"
