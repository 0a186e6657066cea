"""Lets a part of a large script be parsed alone, as a syntax tree takes a hundred times the room of its text.

It reads no more than the braces, and where statements begin. What it leaves out is whole statements, or all that
stands between two braces, so the rest is still JavaScript, and each function in it keeps those around it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

AT_ONCE = 500_000  # characters of a script
_LEAST = 400  # of a stretch that is worth leaving out

_KEYWORD = r"(?:var|let|const|function|class|export)[ ]"
_REGEX = r"/(?:[^\\/\[\n]++|\\.|\[(?:[^\\\]\n]++|\\.)*+\])++/"
_BRACE = re.compile(
    rf"""(?: [^{{}}`'"/;]++ | "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | //[^\n]*+ | /\*.*?\*/
         | ;(?!\s*+{_KEYWORD}) )*+
        (?: ([{{}}`'"/;]) | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_STATEMENT = re.compile(rf"\s*+(?={_KEYWORD})")
_TEMPLATE = re.compile(r"(?:[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)", re.DOTALL)
_BEFORE_A_VALUE = re.compile(
    r"(?:[\n(,=:\[!&|?{};*%<>~^/]|(?<![+-])[+-]|(?<![\w$.])(?:return|typeof|case|else|in|of|void|yield|await))\Z"
)
_A_REGEX, _A_USED_REGEX = re.compile(_REGEX), re.compile(rf"{_REGEX}[a-z]*\.(?:test|exec)\(")

Stretch = tuple[int, int]


class Excerpts:
    def __init__(self, units: str) -> None:
        self._text = units

    def around(self, wanted: Sequence[Stretch]) -> list[Stretch]:
        """What to parse, in order to see these stretches, which are in order."""
        ends, kept, start, index = [end for _, end in wanted], [], 0, 0
        while index < len(self._cuts):
            first, last = self._cuts[index]
            next_wanted = bisect_left(ends, first)
            if next_wanted < len(wanted) and wanted[next_wanted][0] <= last:
                index += 1
                continue
            kept += [(start, first)] * (start < first)
            start, index = last, bisect_right(self._cuts, last - 1, key=lambda cut: cut[0])
        return [*kept, (start, len(self._text))]

    @cached_property
    def _cuts(self) -> list[Stretch]:
        """Each before those within it. None if the braces do not pair up, as where a slash was misread."""
        try:
            return sorted(_cuts_of(self._text), key=lambda it: (it[0], -it[1])) if len(self._text) > AT_ONCE else []
        except ValueError:
            return []


def _cuts_of(text: str) -> Iterator[Stretch]:
    opened: list[tuple[int | None, int]] = []  # where each brace is, unless it is a template's, and the last `begun`
    at = begun = 0  # `begun` is where the latest run of statements began between these braces
    while (found := _BRACE.match(text, at)) and (sign := found[1]):
        at = found.end()
        if sign == "{":
            opened.append((at, begun))
            begun = 0
            continue
        if sign == "/":
            at = _after_a_slash(text, at - 1)
            continue
        if sign in "'\"" or (sign == "}" and not opened):
            raise ValueError
        if sign == "}":
            start, begun = opened.pop()
            if start is None:
                sign = "`"
            elif at - start > _LEAST:
                yield start, at - 1
        if sign == "`":
            if not (rest := _TEMPLATE.match(text, at)):
                raise ValueError
            at = rest.end()
            opened += [(None, begun)] * (rest[1] != "`")
        elif (not begun or at - begun > _LEAST) and (statement := _STATEMENT.match(text, at)):
            if begun:
                yield begun, statement.end()
            begun = statement.end()
    if opened:
        raise ValueError


def _after_a_slash(text: str, at: int) -> int:
    """Past the regular expression that it begins, if it does not divide."""
    before = text[max(0, at - 200) : at].rstrip(" \t")
    is_a_value = not before or _BEFORE_A_VALUE.search(before[-8:])
    found = (_A_REGEX if is_a_value else _A_USED_REGEX).match(text, at)
    return found.end() if found else at + 1
