"""Markdown in which the users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from e2eplan.report.text import printable


def as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$@]", r"\\\g<0>", printable(" ".join(text.split())))


def code_block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(as_text, row))} |" for row in [header, ["---"] * len(header), *rows])


def code_span(text: str) -> str:
    return as_text(text) if "`" in text else f"`{printable(' '.join(text.split()))}`"
