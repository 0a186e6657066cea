"""Finds text that is valid, but is not read as its writer most likely meant."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePath
from typing import Any

from e2eplan.base.errors import Problem
from e2eplan.base.shapes import Never
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import as_list
from e2eplan.language.expressions import is_literal
from e2eplan.language.matchers import MATCHERS
from e2eplan.plan.walk import values_under
from e2eplan.steps.core.step import Probe, Step

_NO_DOLLAR = re.compile(r"(?<![$\\{])\{\{\s*([^\W\d]\w*)[^{}]{0,200}\}\}")
_ONLY_IN_A_PATTERN = re.compile(r"\\[dsw][+*{]|[\w ]\.[*+][\w ]|\[(?:0-9|a-z|A-Z)+\][+*{]|^\(\?i\)")
_OPERATORS = ("|", "||", "&&", ">", ">>", "2>&1")
_TAKE_OPERATORS = ("tr", "expr", "test", "[", "cmd", "ssh", "adb", "wsl")
_BEFORE_A_SIGN = re.compile(r"-[dFtse]|--?[\w-]*(?:sep|delim)\w*|grep|rg")
_SYSTEMS = {
    "platform": ("linux", "darwin", "win32"),
    "arch": ("x64", "arm64", "ia32", "arm"),
}
_MEANS_A_DESKTOP = re.compile(r"(?i)lin|ubuntu|unix|dar|mac|os ?x|win|x\d|amd|a(?:rm|arch)|ia32")
_QUOTED = r"""["']([^"']*)["']"""


def slips_in(raw: Map) -> Iterator[Problem]:
    """Those that can be told from one step."""
    for owner, pattern in values_under(raw, "matches"):
        if isinstance(pattern, str) and "\b" in pattern:
            message = r"in double quotes, YAML reads `\b` as a backspace; put the pattern in single quotes"
            yield Problem(owner.value_at["matches"], "taken-literally", message)
    for denial in (it for key in ("not", "fail_if") for _, it in values_under(raw, key)):
        for owner, parts in values_under(denial, "contains"):
            for part in (it for it in as_list(parts) if is_literal(it) and _ONLY_IN_A_PATTERN.search(it)):
                message = f"`contains` takes `{part}` literally; for a pattern, use `matches`"
                yield Problem(owner.value_at["contains"], "taken-literally", message)
    words = [str(word) for word in raw["run"]] if isinstance(raw.get("run"), list) else []
    if words and PurePath(words[0]).stem not in _TAKE_OPERATORS:
        for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
            if word in _OPERATORS and (after or word == "2>&1") and not _BEFORE_A_SIGN.fullmatch(before):
                message = f"`run` has no shell, so `{word}` is only an argument; write [sh, -c, …]"
                yield Problem(raw.value_at["run"], "taken-literally", message)


def _texts(value: Any, at: Position) -> Iterator[tuple[str, Position]]:
    if isinstance(value, str):
        yield value, at
    elif isinstance(value, Map):
        yield from (found for key, item in value.items() for found in _texts(item, value.value_at[key]))
    elif isinstance(value, list):
        yield from (found for item in value for found in _texts(item, at))


def lost_dollars(steps: Iterable[tuple[type[Step], Map]], names: Collection[str]) -> Iterator[Problem]:
    """A placeholder that the case itself gives to the app is meant as it stands."""
    sought, given = [], set()
    for kind, raw in steps:
        for key in raw.keys() - {*kind.keys_of_steps, *kind.keys_of_probes, "note"}:
            found = [
                (each, at) for text, at in _texts(raw[key], raw.value_at[key]) for each in _NO_DOLLAR.finditer(text)
            ]
            if issubclass(kind, Probe) or key in (*MATCHERS, "pick"):
                sought += found
            else:
                given |= {each[1] for each, _ in found}
    for each, at in sought:
        if each[1] in names and each[1] not in given:
            yield Problem(at, "taken-literally", f"`{each[0]}` is plain text; an expression is `${each[0]}`")


def unknown_systems(condition: str, name: str, at: Position) -> Iterator[Problem]:
    """For a condition that reads the built-in `name`."""
    if not (real := _SYSTEMS.get(name)):
        return
    after = rf"(?<![\w.]){name}\s*(?:[=!]=\s*{_QUOTED}|(?:not\s+)?in\s*[\[(][^\])]*)"
    compared = re.finditer(rf"{after}|{_QUOTED}\s*[=!]=\s*{name}\b(?!\s*[.|\[])", condition)
    texts = [text for found in compared for text in re.findall(_QUOTED, found[0])]
    for text in texts:
        if text not in real and _MEANS_A_DESKTOP.match(text) and text.lower() not in set(texts) - {text}:
            never = Never(
                f"`{name}` is never `{text}` on a desktop; it is one of {', '.join(real)}", None, text.lower() in real
            )
            yield Problem(at, never.rule, never.why)
