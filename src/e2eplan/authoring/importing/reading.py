"""Parses a prose test plan into groups of cases. It reads no file and refuses nothing: every line lands somewhere."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from e2eplan.authoring.importing.lead_ins import is_alternative, is_neutral
from e2eplan.authoring.importing.lines import Line, read_lines, with_label

PARTS = ("what", "why", "how", "oracle")
_ORACLES = ("oracle", "criterion")
_CASE_ID = re.compile(r"[*`_]{0,3}([A-Za-z0-9][A-Za-z0-9._-]{0,119}?)[*`]{0,3}[:：]?")
_ID_AND_TITLE = re.compile(r"[*`]{0,3}([A-Za-z][A-Za-z0-9.]*(?:[-_][A-Za-z0-9.]+)+)[*`]{0,3}(?:\s*[:：(（]|\s)")
_NUMBERING = re.compile(r"(?:[0-9]+(?:\.[0-9]+)*[.)]?\s+|(?:[0-9]+|[一二三四五六七八九十]+)[.、）](?![0-9])\s*)?")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


@dataclass
class Sentence:
    """A bullet or a sub-bullet, with the lines that continue it."""

    line: int
    pieces: list[str] = field(default_factory=list)
    requirements: list[Line] = field(default_factory=list)  # sub-bullets that name them

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def add(self, line: Line) -> None:
        if line.kind == "code":
            self.pieces.append(f"\n{line.text}" if self.pieces else line.text)
        elif line.text:
            # Chinese has no spaces, so a line break inside it stands for none.
            joined = not self.pieces or (_WIDE.match(self.pieces[-1][-1:]) and _WIDE.match(line.text))
            self.pieces.append(line.text if joined else f" {line.text}")


@dataclass
class ProseCase:
    line: int
    id: str  # empty if the heading is a sentence, or there is none
    heading: str
    fields: dict[str, list[Sentence]] = field(default_factory=dict)
    unplaced: list[Line] = field(default_factory=list)


@dataclass
class Group:
    title: str = ""
    outer_titles: list[str] = field(default_factory=list)  # headings above it that have no cases of their own
    cases: list[ProseCase] = field(default_factory=list)
    unplaced: list[Line] = field(default_factory=list)


@dataclass
class _Bullet:
    """A labelled line, and what is indented under it or runs on from it."""

    head: Line
    rest: list[Line] = field(default_factory=list)


def parse_prose(text: str) -> list[Group]:
    """There is always a group; it has no cases only if the text has none."""
    groups = [Group()]
    between: list[Line] = []
    lines = read_lines(text)
    for run in _runs([line for line in lines if line.kind != "comment"]):
        if isinstance(run, Line):
            between.append(run)
        elif _belongs_to_a_case(run, between, groups[-1]):
            _open_case(groups, between, run)
            between = []
            for bullet in run:
                _add_bullet(groups[-1], bullet)
        else:
            between += [line._replace(kind="bullet") for bullet in run for line in (bullet.head, *bullet.rest)]
    _leave(groups[-1], between)
    cases = [case for group in groups for case in group.cases]
    for line in (line for line in lines if line.kind == "comment"):
        above = bisect(cases, line.number, key=lambda case: case.line)
        (cases[above - 1] if above else groups[0]).unplaced.append(line)
    return groups


def _case_id(line: Line, *, alone: bool = False) -> str:
    if line.kind == "code" or line.field:
        return ""
    text = without_numbering(line.text)
    if line.kind == "heading" and (quoted := re.fullmatch("`([^`]*[^`\\s][^`]*)`", text[:200])):
        return quoted[1]
    found = _CASE_ID.fullmatch(text) or (None if alone else _ID_AND_TITLE.match(text))
    return found[1] if found and not found[1].endswith(".") else ""


def _runs(lines: list[Line]) -> list[Line | list[_Bullet]]:
    """Bullets that follow each other make one run. Every other line stands alone."""
    found: list[Line | list[_Bullet]] = []
    run: list[_Bullet] = []
    for index, line in enumerate(lines):
        if run and _continues(run[-1], line, lines[index + 1 : index + 3]):
            run[-1].rest.append(line)
        elif not line.label or line.kind == "code":
            found.append(line)
            run = []
        elif run:
            run.append(_Bullet(line))
        else:
            found.append(run := [_Bullet(line)])
    return found


def _continues(bullet: _Bullet, line: Line, following: list[Line]) -> bool:
    head, last = bullet.head, (bullet.rest or [bullet.head])[-1]
    deeper = line.indent > head.indent + 1
    if line.kind == "code":
        return not line.label or deeper or bool(head.field)
    if line.kind == "heading" or line.field in PARTS:
        return False
    if deeper:
        return True
    if line.field or _starts_case([line, *following], head):
        return False
    if line.kind == "text":
        return not line.after_blank or (last is head and not head.text)
    # A list that is not indented under its label, as in plain text.
    if line.kind == "numbered":
        is_group = last.kind != "numbered" or line.after_blank
        return not (is_group and _starts_case(following, head)) and (not line.after_blank or not head.text)
    return not line.label and not head.text


def _starts_case(lines: list[Line], above: Line) -> bool:
    """Whether these are an id and a bullet, as opposed to a one-word end of a wrapped line and the next bullet."""
    if len(lines) < 2 or not (lines[1].label and _case_id(lines[0], alone=not lines[0].after_blank)):
        return False
    oracle_ends = above.field in _ORACLES and lines[1].field not in _ORACLES
    return lines[0].after_blank or lines[1].field == "what" or oracle_ends


def _belongs_to_a_case(run: list[_Bullet], between: list[Line], group: Group) -> bool:
    if any(bullet.head.field in PARTS for bullet in run):
        return True
    return bool(group.cases) and not any(line.kind == "heading" or _case_id(line, alone=True) for line in between)


def _open_case(groups: list[Group], between: list[Line], run: list[_Bullet]) -> None:
    """Finds the line that names the case to which `run` belongs. Headings before that line open groups."""
    named = [index for index, line in enumerate(between) if line.kind == "heading" or _case_id(line, alone=True)]
    first = next((bullet.head.field for bullet in run if bullet.head.field in PARTS), "")
    goes_on = bool(groups[-1].cases) and (first in ("", "oracle") or first not in groups[-1].cases[-1].fields)
    if between and between[-1].kind != "code" and (_case_id(between[-1]) or not (named or goes_on)):
        named.append(len(between) - 1)
    if not named:
        _leave(groups[-1], between)
        if not goes_on:
            groups[-1].cases.append(ProseCase(run[0].head.number, "", ""))
        return
    header = between[named[-1]]
    _open_groups(groups, between[: named[-1]])
    groups[-1].cases.append(ProseCase(header.number, _case_id(header), header.text, {}, between[named[-1] + 1 :]))


def _is_group_title(line: Line) -> bool:
    short = len(line.text) <= 60 and not line.text.endswith(tuple(".。!！?？;；,，|"))
    return line.kind == "heading" or (line.kind in ("numbered", "text") and short and line.after_blank)


def _open_groups(groups: list[Group], lines: list[Line]) -> None:
    marked = any(line.kind == "heading" for line in lines)
    for line in lines:
        if not (line.kind == "heading" if marked else _is_group_title(line) or _is_lone_number(line, lines)):
            _leave(groups[-1], [line])
            continue
        if groups[-1].cases:
            groups.append(Group())
        elif groups[-1].title:
            groups[-1].outer_titles.append(groups[-1].title)
        groups[-1].title = line.text if line.kind == "heading" else line.raw


def _is_lone_number(line: Line, lines: list[Line]) -> bool:
    return line.kind == "numbered" and line is lines[-1] and (len(lines) == 1 or lines[-2].kind != "numbered")


def _leave(group: Group, lines: list[Line]) -> None:
    (group.cases[-1].unplaced if group.cases else group.unplaced).extend(lines)


def _add_bullet(group: Group, bullet: _Bullet) -> None:
    head, case = bullet.head, group.cases[-1]
    if head.field == "what" and "what" in case.fields and "oracle" in case.fields:
        group.cases.append(case := ProseCase(head.number, "", ""))  # the next case, whose id was left out
    if not head.field:
        case.unplaced += [head, *bullet.rest]
        return
    sentences = [Sentence(head.number)]
    negative = not head.text and bullet.rest and re.match("(?i)negative|[反负]向", head.label)
    sentences[0].add(head._replace(text=f"{head.label}:") if negative else head)
    start, depth = head, None  # the line that began the last sentence, and the least indent of the list that it keeps
    for line in bullet.rest:
        if line.field == "requirements":
            sentences[-1].requirements.append(line)
            continue
        if line.kind in ("bullet", "numbered"):
            if depth is None and head.field in _ORACLES:
                depth = _depth_of_own_list(sentences[-1].text, start, line, is_head=start is head)
            if (depth is not None and line.indent >= depth) or (head.field in _ORACLES and is_alternative(line.text)):
                sentences[-1].pieces.append(f"\n{' ' * (line.indent - (depth or line.indent))}{line.raw}")
                continue
            sentences.append(Sentence(line.number))
            start, depth = line, None
        sentences[-1].add(line._replace(text=with_label(line)) if line.field else line)
    case.fields.setdefault("oracle" if head.field in _ORACLES else head.field, []).extend(sentences)


def _depth_of_own_list(text: str, start: Line, item: Line, *, is_head: bool) -> int | None:
    """If `item` begins a list that only means something together with `text`, the least indent of its items."""
    if is_neutral(text):
        return None
    if is_head:
        return 0 if item.indent <= start.indent else item.indent
    return item.indent if item.indent > start.indent or text.rstrip("*_").endswith((":", "：")) else None


def without_numbering(title: str) -> str:
    return _NUMBERING.sub("", title, count=1) or title
