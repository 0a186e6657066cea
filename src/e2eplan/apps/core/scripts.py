"""The JavaScript that runs inside apps."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parents[1]


def page_script(name: str) -> Path:
    return FOLDER / "js" / f"{name}.js"


def module(name: str) -> str:
    """The expression with which a Node process gets one of our modules."""
    return f"require({json.dumps(str(FOLDER / f'{name}.cjs'))})"


def hook(file: Path, function: str, *arguments: Any) -> Path:
    """Writes a script that calls the function, for where only a file can be named."""
    file.write_text(f"{function}(...{json.dumps(arguments)});\n", encoding="utf-8")
    return file


@cache
def script(name: str) -> str:
    """Its text, less the last semicolon, so that a file of one function is an expression."""
    return page_script(name).read_text(encoding="utf-8").strip().removesuffix(";")


def requiring(file: Path, env: Mapping[str, str]) -> dict[str, str]:
    """The variable with which a Node process that would get `env` loads this file first."""
    options = f"--require {json.dumps(str(file), ensure_ascii=False)} {env.get('NODE_OPTIONS', '')}"
    return {"NODE_OPTIONS": options.strip()}


def finder() -> str:
    """`find.js`, with what it needs for any target."""
    return f"(...order) => ({script('find')})(...order, (element) => ({script('read')})([element], 'visible')[0])"


def reader(reading: str) -> str:
    """`read.js`, with what it needs for that reading."""
    if reading not in ("showing", "unhidden"):
        return script("read")
    return f"(elements, reading) => ({script('read')})(elements, reading, {script('showing')})"
