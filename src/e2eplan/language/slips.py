"""Comparisons that could not have come out otherwise: a key that no object has, a value of another type."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from e2eplan.base.errors import nearest
from e2eplan.base.readings import Reading
from e2eplan.base.source import Map, Plain, Position, as_text, plain_data, unquoted
from e2eplan.language.compare import differences, is_number, show
from e2eplan.language.doubts import Doubt, Doubts, slip

_KEYS_SEARCHED = 200


@dataclass(frozen=True)
class Slips:
    """Is told of each comparison at one place in a plan. One that finds the key, or the right type, clears the rest."""

    doubts: Doubts = field(default_factory=Doubts)
    at: Position | None = None

    def note(self, about: Hashable, doubt: Doubt | None) -> None:
        self.doubts.add(self.at, about, doubt)

    def near_miss(self, about: Hashable, words: str | None) -> None:
        self.note(about, None if words is None else slip("near-miss", words))

    def key(self, key: Any, owner: Mapping[Any, Any], path: Hashable = "") -> None:
        def words() -> str:
            close = nearest(key, map(str, islice(owner, _KEYS_SEARCHED)))
            return f"none of the objects has the key `{key}`" + (f"; did you mean `{close}`?" if close else "")

        self.note(("key", path, key), None if key in owner else Doubt("absent-key", words))

    def misspelling(self, key: str, owner: Mapping[Any, Any], named: Iterable[str] = ()) -> None:
        """For where the plan expects that a key may be absent. Only one that is nearly the same is suspicious then."""
        others = set(islice(owner, _KEYS_SEARCHED)).difference(named)
        if key in owner or nearest(key, map(str, others), cutoff=0.75):
            self.key(key, owner)

    def types(self, wanted: Any, actual: Any, path: Hashable = "") -> None:
        """It is certainly a mistake if only the type keeps the two apart."""
        if not (ours := kind_of(wanted)) or not (theirs := kind_of(actual)):
            return
        spelling = as_text(wanted) if isinstance(wanted, str | int | float) else ours  # 1 and "1" clear each other

        def words() -> str:
            return f"{show(wanted, 80)} is {ours}, but it is compared with {theirs}: {show(actual, 80)}"

        self.note(("type", path), None if ours == theirs else Doubt("wrong-type", words))
        if ours == theirs or _alike(wanted, actual):
            self.note(("type", path, spelling), None if ours == theirs else Doubt("wrong-type", words, "fails"))

    def comparison(self, wanted: Any, actual: Any, *, loose: bool, textual: bool, path: str = "") -> None:
        """Goes through each key and each value that a matcher compares."""
        if textual and isinstance(actual, str) and isinstance(wanted, Plain | int | float):
            wanted = as_text(wanted)
        self.types(plain_data(wanted) if isinstance(wanted, Plain) else wanted, actual, path)
        # A whole mapping that was saved earlier may well have other keys than today's.
        if isinstance(wanted, dict if loose else Map) and isinstance(actual, dict):
            if not loose and 0 < len(wanted) < len(actual) and not any(differences(wanted, actual, loose=True)):
                words = f"{show(actual, 80)} differs only by having more keys; did you mean `like`?"
                self.near_miss(("partial", path), words)
            if isinstance(sought := wanted.get("json"), dict):
                others = {key: item for key, item in wanted.items() if key != "json"}
                for key in () if any(differences(others, actual, loose=True)) else sought:
                    self.form(form_with(actual, key), certain=False)
            for key, item in wanted.items():
                self.key(key, actual, path)
                if key in actual:
                    self.comparison(item, actual[key], loose=loose, textual=textual, path=f"{path}.{key}")
        elif isinstance(wanted, str) and isinstance(actual, str) and wanted.strip() == (actual.strip() or None):
            words = f"{show(actual, 80)} differs only by white space at its ends"
            self.near_miss(("space", path), None if wanted == actual else words)
        elif isinstance(wanted, list) and isinstance(actual, list):
            for item, other in zip(wanted, actual, strict=False):
                self.comparison(item, other, loose=loose, textual=textual, path=f"{path}[]")

    def form(self, field: str | None, *, certain: bool) -> None:
        if field:
            words = f"the body is a form with the field `{field}`, so `json` is null; search `body`"
            self.note(("form", certain), slip("partial-text", words, certain=certain))


def form_with(request: Any, key: str) -> str | None:
    """`key`, if the plan seeks it in the `json` of a request whose body is a form with that field."""
    if isinstance(request, dict) and request.get("json", True) is None and isinstance(request.get("body"), str):
        name = re.escape(key)
        return key if re.search(rf'(?:^|&){name}(?:=|\[|%5B)|; name="{name}"', request["body"]) else None
    return None


def kind_of(value: Any) -> str | None:
    """None for null, which may stand in for a value of any type."""
    if value is None:
        return None
    if is_number(value):
        return "a number"
    kinds = ((bool, "true or false"), (str, "text"), (list | tuple, "a list"), (Mapping, "a mapping"))
    return next((words for kind, words in kinds if isinstance(value, kind)), f"a {type(value).__name__}")


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, list):
        one, other = other, one
    if isinstance(other, list):
        return any(next(differences(one, item, loose=True), None) is None for item in other)
    text, typed = (one, other) if isinstance(one, str) else (other, one)
    return isinstance(text, str) and next(differences(unquoted(text), typed), None) is None


def texts_in(reading: Reading) -> Iterator[str]:
    """Keys and wider texts included."""
    yield from (wider.whole for part in reading.throughout() for wider in part.wider)
    waiting = [reading.value]
    while waiting:
        if isinstance(one := waiting.pop(), str):
            yield one
        elif isinstance(one, list | dict):
            waiting += [*one, *one.values()] if isinstance(one, dict) else one
