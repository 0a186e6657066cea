"""How requirement IDs are spelled: `WB-CORE-001`, its criterion `WB-CORE-001-AC3`, and lists and ranges of criteria."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from e2eplan.base import limits
from e2eplan.language.patterns import compile_pattern

# The names in the look-ahead have the shape of an ID, and are common in running text.
DEFAULT_PATTERN = (
    r"(?!(?:UTF|SHA|AES|RSA|ISO|RFC|CVE|GPT)-\d)[A-Z][A-Z0-9]{0,31}(?:-[A-Z0-9]{1,32}){0,8}-[0-9]+(?:\.[0-9]+){0,4}"
)
LONGEST_RANGE = 200
LOOK_ALIKE_SPACES = str.maketrans("\u00a0\u3000", "  ")
# Colours and the like, in text that was piped to a file.
TERMINAL_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")

_CRITERION = re.compile(r"(.+)-AC([0-9]{1,6})")
_SHORT_FORM = re.compile(r"(.+?)-AC([0-9]{1,6}(?:(?:/|\.\.)(?:AC)?[0-9]{1,6})+)")
_THROUGH = r"\.{2,3}|…|~|～|至|到|to|through|–|—|-"
_AND = r"/|／|、|,|，|&|\+|and|和|与|及|, and"
_MORE = re.compile(  # one more criterion, after one in running text
    rf" ?(?:(?:(?P<through>{_THROUGH}) ?(?:(?P<owner>[A-Za-z0-9_.-]{{1,200}}?)-)??|(?:{_AND}) ?)AC|(?P<dots>\.\.)|/)"
    r"(?P<number>[0-9]{1,6})(?![A-Za-z0-9])"
)
_LOOK_ALIKES = LOOK_ALIKE_SPACES | str.maketrans("\u2010\u2011\uff0d", "---")


def split_criterion(name: str) -> tuple[str, int] | None:
    """The requirement that a criterion belongs to, and its number."""
    return (match[1], int(match[2])) if (match := _CRITERION.fullmatch(name)) else None


def spans(written: str) -> list[tuple[str, str]]:
    """The first and last ID of each part: `X-AC1..AC3/AC5` is (X-AC1, X-AC3) and (X-AC5, X-AC5)."""
    text = written.strip()
    owner, found, rest = text.partition("-AC") if text.count("-AC") == 1 else text.rpartition("-AC")
    if found and text.count("-AC") > 1:  # the owner is spelled again after a `..` or a `/`
        owner = re.split(r"/|\.\.", owner)[-1].strip()
        rest = text.removeprefix(f"{owner}-AC").replace(f"{owner}-AC", "AC")
    if not (match := _SHORT_FORM.fullmatch(f"{owner}-AC{rest.replace(' ', '')}")):
        return [(text, text)]
    ends = [[f"{match[1]}-AC{end.removeprefix('AC')}" for end in part.split("..")] for part in match[2].split("/")]
    return [(part[0], part[-1]) for part in ends]


def spell_out(written: str, criteria: Mapping[str, Sequence[str]] | None = None) -> list[str]:
    """Every ID that `written` names. A range takes its middle from the defined `criteria`, which have gaps."""
    names: list[str] = []
    for first, last in spans(written):
        start, end = split_criterion(first), split_criterion(last)
        middle: list[str] = []
        if start and end and criteria is not None:
            middle = [name for name in criteria.get(start[0], ()) if start[1] < number_of(name) < end[1]]
        elif start and end and end[1] - start[1] <= LONGEST_RANGE:
            width = len(first) - len(f"{start[0]}-AC")
            middle = [f"{start[0]}-AC{number:0{width}}" for number in range(start[1] + 1, end[1])]
        names += [first, *middle, last]
    return list(dict.fromkeys(names))


def number_of(criterion: str) -> int:
    return (split_criterion(criterion) or ("", 0))[1]


class IdFinder:
    """Finds IDs in text. A project's own pattern may raise TimeoutError."""

    def __init__(self, pattern: str | None = None) -> None:
        own = (pattern or DEFAULT_PATTERN).removeprefix("^").removesuffix("$")
        whole = (
            rf"(?<![A-Za-z0-9-])(?:{own})(?:-AC[0-9]{{1,6}})?(?![A-Za-z0-9]|_[A-Za-z0-9]|\.[0-9]|-(?!AC[0-9])[A-Z0-9])"
        )
        self._id: Any = compile_pattern(whole) if pattern else re.compile(whole)
        self._limit = {"timeout": limits.PATTERN_SECONDS} if pattern else {}

    def leading(self, text: str) -> tuple[str, str] | None:
        """The ID that `text` starts with, and the rest."""
        match = self._id.match(text.translate(_LOOK_ALIKES), **self._limit)
        return (match[0], text[match.end() :]) if match and match[0] else None

    def mentions(self, text: str) -> Iterator[str]:
        """The IDs in running text, as a plan writes them: `X-AC1 至 AC3、AC5` is `X-AC1..AC3/AC5`."""
        return (written for _, written in self.split(text) if written)

    def split(self, text: str) -> Iterator[tuple[str, str]]:
        """Each mention, with the words before it. The last words come with no mention."""
        text = text.translate(_LOOK_ALIKES).replace("`", "").replace("**", "")
        position = done = 0
        while position <= len(text) and (match := self._id.search(text, position, **self._limit)):
            written, position = match[0], max(match.end(), position + 1)
            criterion = split_criterion(written)
            while criterion and (more := _MORE.match(text, position)) and more["owner"] in (None, criterion[0]):
                written += f"{'..' if more['through'] or more['dots'] else '/'}AC{more['number']}"
                position = more.end()
            if written:
                yield text[done : match.start()], written
                done = position
        yield text[done:], ""
