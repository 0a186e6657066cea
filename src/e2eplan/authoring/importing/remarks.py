"""What `e2e import` asks a person to look at."""

from collections import defaultdict
from typing import NamedTuple

from e2eplan.authoring.importing.lines import Line


class Remark(NamedTuple):
    line: int
    message: str


def about_comments(blocks: list[list[Line]]) -> list[Remark]:
    """One remark for each label, however many cases have it, and one for each passage of other text."""
    by_label: defaultdict[str, list[Line]] = defaultdict(list)
    passages: list[list[Line]] = []
    for block in blocks:
        passage: list[Line] | None = None
        for line in block:
            if line.label and line.kind != "code":
                by_label[line.label.lower()].append(line)
                passage = []  # what continues a labelled line goes with it
            elif passage is None or (not passage and line.after_blank):
                passages.append(passage := [line])
            elif passage:
                passage.append(line)
    remarks = [_kept(lines, f"more with the label `{lines[0].label}`") for lines in by_label.values()]
    return remarks + [_kept(lines, "more below it") for lines in passages]


def _kept(lines: list[Line], others: str) -> Remark:
    more = f" (and {len(lines) - 1} {others})" if lines[1:] else ""
    return Remark(lines[0].number, f"kept as a comment: {lines[0].raw[:80]}{more}")
