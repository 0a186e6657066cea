"""Follows a value through the lines of a suite, by the names in them."""

import linecache
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from e2eplan.authoring.from_playwright.journal import SourceLine

_LOOKED_BACK = 150
_NAME = re.compile(r"(?<![\w$.])[A-Za-z_$][\w$]*|(?<=\.\.\.)[A-Za-z_$][\w$]*")
_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|//.*""")
_SET = re.compile(
    r"(?:const|let|var) ([^=]*?)(?:=| of | in |;)|^\s*([\w$]+)[\w$.[\]]* [-+]?= |([\w$]+)\.(?:push|add|set)\("
)
_GOES_ON = re.compile(r"([(,[=?:|&+]|=>|[(,] ?\{|= \{)$")
_CONTINUES = re.compile(r"[.)\]?:|&+]|\}[,)]")


def _code(file: Path, line: int) -> str:
    return _QUOTED.sub("", linecache.getline(str(file), line)).strip()


def _statement(file: Path, line: int) -> range:
    def is_joined(upper: int) -> bool:
        return bool(_GOES_ON.search(_code(file, upper)) or _CONTINUES.match(_code(file, upper + 1)))

    first = last = line
    while first > 1 and is_joined(first - 1):
        first -= 1
    while _code(file, last) and not _code(file, last).endswith(";") and is_joined(last):
        last += 1
    return range(first, last + 1)


def lines_behind(places: Iterable[SourceLine]) -> set[tuple[Path, int]]:
    """Those places' statements, the earlier ones that set a name in them, and so on."""
    found: set[tuple[Path, int]] = set()
    for place in places:
        names: set[str] = set()
        for line in range(place.line, max(place.line - _LOOKED_BACK, 0), -1):
            sets = " ".join(filter(None, its.groups())) if (its := _SET.search(_code(place.file, line))) else ""
            if line == place.line or not names.isdisjoint(_NAME.findall(sets)):
                lines = _statement(place.file, line)
                found |= {(place.file, its_line) for its_line in lines}
                names |= {name for its_line in lines for name in _NAME.findall(_code(place.file, its_line))}
    return found


def has_other_uses(name: str, declared: SourceLine) -> bool:
    """Whether the rest of its block does more with a variable than to assert on, parse, log or return it."""
    lines = linecache.getlines(str(declared.file))[declared.line - 1 :]
    depth = len(lines[0]) - len(lines[0].lstrip())
    block = takewhile(lambda line: not line.strip() or len(line) - len(line.lstrip()) >= depth, lines)
    code, word = _QUOTED.sub("", "".join(block)), re.escape(name)
    after_its_own = re.split(rf"\b{word}\b(?:: [^=;]+)? ?=(?!=)", code, maxsplit=2)[1:2]
    plain = rf"(?:(?:expect|soft|parse|load)\(\s*|return |\.to\w+\(){word}!?(?:\??\.trim\(\))?\s*[,);]|console\..*"
    return any(re.search(rf"(?<![\w$.]){word}\b", re.sub(plain, "", rest)) for rest in after_its_own)
