"""Sorts the requirement IDs of a text into those that it plainly claims, and those that it only names.

There is no end to the ways of saying that an ID is not tested, so no wording is read but the lead-in.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from e2eplan.plan.requirement_ids import IdFinder, spans, split_criterion

# It begins a clause, so that "does not cover" and "another case covers" are none.
_LEAD_IN = re.compile(
    r"(?:(?:^|[.;:,。；：，(（\[【\n]|\s[-–—])\s*(?:(?:this case|this test|it|and|which) )?(?:covers|verifies)"
    r"|(?:^|[\s.;:,。；：，(（\[【])(?:本用例|并)?(?:对齐|覆盖))\s*[:：]?\s*\Z",
    re.IGNORECASE,
)
_LEAD_IN_CHARACTERS = 40
_ONE_MORE = re.compile(r"\s*(?:(?:[,，]\s*)?(?:and|以及|[和与及&])|[,，、/])?\s*", re.IGNORECASE)
_END = re.compile(r"[ \t]*(?:[.;。；)）\]】\n]|\Z)")
_WITHDRAWN = re.compile(r"~~[^~]+~~|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LONE_CRITERION = re.compile(r"(?<![A-Za-z0-9-])AC[0-9]{1,6}")


class Named(NamedTuple):
    """Each is as a plan writes it."""

    claimed: list[str]
    others: list[str]


def ids_in(text: str, finder: IdFinder) -> Named:
    named = Named([], [name for withdrawn in _WITHDRAWN.findall(text) for name in finder.mentions(withdrawn)])
    pieces, owner, listed = list(finder.split(_WITHDRAWN.sub("…", text))), "", 0
    for index, (before, written) in enumerate(pieces):
        named.others.extend(f"{owner}-{lone}" for lone in _LONE_CRITERION.findall(before) if owner)
        if not written:
            break
        first = spans(written)[0][0]
        owner = (split_criterion(first) or (first,))[0]
        if index < listed:
            named.claimed.append(written)
        elif _LEAD_IN.search(("…" * bool(index) + before), max(0, len(before) - _LEAD_IN_CHARACTERS)):
            listed = _end_of_list(pieces, index)
            # Where other words follow, as in "covers A, B is not tested", they may speak of all but the first.
            whole = listed > index or "/" not in written
            named.claimed.append(written if whole else written.partition("/")[0])
            named.others.extend(() if whole else finder.mentions(f"{owner}-{written.partition('/')[2]}"))
        else:
            named.others.append(written)
    return named


def _end_of_list(pieces: list[tuple[str, str]], start: int) -> int:
    """The index after the IDs that are listed from `start`, as far as a sentence or a clause ends with them."""
    more = takewhile(lambda at: pieces[at][1] and _ONE_MORE.fullmatch(pieces[at][0]), range(start + 1, len(pieces)))
    end = start + 1 + len(list(more))
    if _END.match(pieces[end][0]):
        return end
    return next((at for at in range(start + 1, end + 1) if pieces[at][0].lstrip().startswith((",", "，"))), start)
