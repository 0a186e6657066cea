"""Sorts the lines of a prose test plan into headings, bullets and text."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from e2eplan.plan.requirement_ids import TERMINAL_CODES

Kind = Literal["heading", "bullet", "numbered", "text", "code", "comment"]

_LABELS = {
    "what": "what|测什么|测试什么|测试内容|测试目标",
    "why": "why|为什么|原因",
    "how": "how|steps|怎么测|如何测|步骤|测试步骤",
    "oracle": "oracle|oracles|expected|expected result|判定|判据|预期|预期结果",
    "type": "type|test type|kind|tag|tags|类型|测试类型|标签",
    "requirements": "requirement|requirements|covers|需求|关联需求",
}
_FIELD_OF = {label: field for field, labels in _LABELS.items() for label in labels.split("|")}
# Other labels of what must be true. They add to a case's Oracle, but start no case and end no list of steps.
_EXTRA = (
    r"(?:additional|extra|further|other|more|supplement(?:ary|al)|secondary|also|补充|附加|额外|追加|其[他它]|另外?)"
)
_CRITERION = re.compile(
    rf"(?:{_EXTRA}|final|negative|pass|success|and|最终|反向|负向)?[ 的]?"
    r"(?:(?:oracle|acceptance|expect(?:ed|ation)?|assert(?:ion)?|check|then|verify|verification|post-?condition|criteri(?:on|a))s?"
    r"(?: (?:criteri(?:on|a)|(?:result|outcome|behaviou?r|output|check|point|condition)s?))?"
    r"|(?:验收|判定|判据|预期|期望|断言|校验|验证|检查)(?:标准|准则|条件|要求|结果|行为|要?点|项)?|通过(?:标准|条件)|后置条件)",
    re.IGNORECASE,
)

_DEMAND = re.compile(
    "(?:must|should)(?: not| never)?|不[应得]该?|必须", re.IGNORECASE
)  # a label that is part of its claim

_HEADING = re.compile(r"#{1,6}(?:\s+|(?=[^\x00-\x7f])|$)")
_BULLET = re.compile(r"(?:[-*+](?:\s+|$)|[•·●◦▪‣–]\s*|-(?=[^\W\d]|\*\*))(?:\[[ xX]\]\s+)?")
_NUMBER = re.compile(
    r"[0-9]{1,3}(?:\.[0-9]{1,3}){1,4}\.?\s+|[0-9]{1,3}[.)]\s+|(?:[0-9]{1,3}|[一二三四五六七八九十]{1,3})[.、）](?![0-9])\s*"
)
_LABEL = re.compile(
    r"(\*{1,2}|_{1,2})?([^\W\d_][^:：*`,，。;；]{0,39}?(?:[(（][^()（）]{0,200}[)）])?)"
    r"(?(1)(?:\s?[:：]\s?\1|\1\s?[:：])|[:：](?!//))\s*"
)
_BOLD_LABEL = re.compile(r"(\*\*|__)([^:：*]{1,40})\1\s*")
_QUALIFIER = re.compile(r"\s*(?:#?[0-9]+|[(（].*[)）])?\s*$")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_RULE = re.compile(r"([-=*_])\1{2,}")
_INVISIBLE = str.maketrans({"\ufeff": "", "\u200b": "", "\u00a0": " "})


class Line(NamedTuple):
    number: int
    kind: Kind
    text: str  # without its marker, and without its label if it has a `field`
    raw: str
    indent: int = 0
    after_blank: bool = False
    label: str = ""  # as written
    field: str = ""  # what a known label means


def read_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    for line in _lines(text):
        above = lines[-1] if lines and not line.after_blank else None
        if line.kind in ("code", "comment") or not _RULE.fullmatch(line.raw.replace(" ", "")):
            lines.append(line)
        elif above and _can_be_underlined(above) and line.raw[0] in "=-":
            lines[-1] = above._replace(kind="heading", text=above.raw)
    return lines


def _can_be_underlined(line: Line) -> bool:
    """A rule under anything else, such as the end of a wrapped bullet, only separates."""
    return line.kind in ("text", "numbered") and line.after_blank and not (line.field or line.indent)


def _lines(text: str) -> Iterator[Line]:
    after_blank, fence, margin, commented = True, "", 0, False
    for number, whole in enumerate(re.split(r"\r\n|[\r\n]", TERMINAL_CODES.sub("", text).translate(_INVISIBLE)), 1):
        raw = whole.strip()
        indent = len(whole[: len(whole) - len(whole.lstrip())].replace("\u3000", "  ").expandtabs(4))
        if fence:
            yield Line(number, "code", " " * (indent - margin) + raw if raw else "", raw, indent)
            fence = "" if raw.startswith(fence) and not raw.strip(fence[0]) else fence
        elif commented or (raw.startswith("<!--") and not raw.partition("-->")[2]):
            yield Line(number, "comment", raw, raw)
            commented = "-->" not in raw
            continue
        elif opening := _FENCE.match(raw):
            fence, margin = opening[1] or opening[2], indent
            yield Line(number, "code", raw, raw, indent, after_blank, label="opens")
        elif raw:
            yield _sorted(Line(number, "text", raw, raw, indent, after_blank))
        after_blank = not raw


def with_label(line: Line) -> str:
    """A line's text without its marker, and with the label that it may have."""
    marker = _BULLET.match(line.raw) or _NUMBER.match(line.raw)
    return line.raw[marker.end() :] if marker else line.raw


def _field_of(label: str) -> str:
    name = _QUALIFIER.sub("", label).lower()
    return _FIELD_OF.get(name) or ("criterion" if _CRITERION.fullmatch(name) else "")


def _sorted(line: Line) -> Line:
    if heading := _HEADING.match(line.raw):
        title = line.raw[heading.end() :]
        title = title.rstrip("#").rstrip() if title.rstrip("#").endswith(" ") else title
        name = title.strip("*:：")
        if re.match(_EXTRA, name, re.IGNORECASE) and _field_of(name):
            return line._replace(text="", label=name, field="criterion")
        return line._replace(kind="heading", text=title)
    if marker := _BULLET.match(line.raw) or _NUMBER.match(line.raw):
        line = line._replace(kind="bullet" if marker.re is _BULLET else "numbered", text=line.raw[marker.end() :])
    if not (label := _LABEL.match(line.text) or _BOLD_LABEL.match(line.text)):
        return line
    if line.kind == "bullet" and _DEMAND.fullmatch(label[2]):
        return line._replace(label=label[2], field="criterion")
    if (field := _field_of(label[2])) and (field, line.kind) != ("criterion", "numbered"):
        qualifier = re.search(r"[(（].*", label[2])
        text = f"{qualifier[0] if qualifier else ''} {line.text[label.end() :]}".strip()
        return line._replace(text=text, label=label[2], field=field)
    return line._replace(label=label[2]) if line.kind == "bullet" else line
