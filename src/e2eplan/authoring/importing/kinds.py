"""Reads a case's type, such as `e2e / live (needs a key)`, as tags and flags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FLAGS = ("live", "exclusive")
_FLAG = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(_FLAGS)})(?![A-Za-z])", re.IGNORECASE)
_SEPARATOR = re.compile(r"[/／,，、|｜;；+＋]")
_AND = re.compile(r" and |[&和且]")
_REMARK = re.compile(r"\s[-–#]+\s|[—:：。]|\.\s")
_MARKUP = " \u3000`*.。"


class Kinds(NamedTuple):
    tags: list[str]
    flags: list[str]
    has_remark: bool
    doubtful: list[str]  # flags that are mentioned, and were not taken to be set


def read_kinds(text: str) -> Kinds:
    outside, asides = _brackets(text)
    words = list(_words(outside))
    for aside in asides:  # `[live]` and `e2e (live, needs a key)` set the flag, and `(not live)` does not
        words += [word for word in _words(aside) if word.lower() in _FLAGS or not outside.strip(_MARKUP + "/,")]
    flags = [word.lower() for word in words if word.lower() in _FLAGS]
    tags = [word for word in words if word.lower() not in _FLAGS]
    mentioned = dict.fromkeys(flag.lower() for flag in _FLAG.findall(text))
    has_remark = bool(asides) or words != _plain_words(text)
    return Kinds(tags, flags, has_remark, [flag for flag in mentioned if flag not in flags])


def _plain_words(text: str) -> list[str]:
    return [word for part in _SEPARATOR.split(text) if (word := part.strip(_MARKUP))]


def _words(text: str) -> Iterator[str]:
    for word in _plain_words(text):
        head, *remark = _REMARK.split(word, maxsplit=1)
        parts = [part.strip(_MARKUP) for part in _AND.split(head)]
        denied = remark and remark[0].strip(_MARKUP).lower() in ("no", "false", "否")
        yield from filter(None, parts) if not denied and any(part.lower() in _FLAGS for part in parts) else [word]


def _brackets(text: str) -> tuple[str, list[str]]:
    """What stands outside brackets, and what each outermost pair holds."""
    outside, depth = "", 0
    asides: list[str] = []
    for character in text:
        if character in "(（[【" and (depth := depth + 1) == 1:
            asides.append("")
            outside += ","
        elif depth and character in ")）]】" and not (depth := depth - 1):
            continue
        elif depth:
            asides[-1] += character
        else:
            outside += character
    return outside, asides
