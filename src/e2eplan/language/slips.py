"""Comparisons that could not have come out otherwise: a key that no object has, a value of another type."""

import json
import re
from collections.abc import Container, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from e2eplan.base.readings import Reading
from e2eplan.base.source import Map, Plain, Position, as_text, plain_data, unquoted
from e2eplan.language.compare import differences, is_number, show
from e2eplan.language.doubts import Doubt, Doubts, slip

_KEYS_SEARCHED = 200
_DEPTH_SEARCHED = 3
_SHORTEST_WORD = 4  # `id` and `uid` are two words, and so are `date` and `data`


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
        """A key may rightly be absent, so it takes a sign that another was meant."""
        self.misspelling(key, owner, path=path)
        if key not in owner and (way := _way_to(key, owner)):
            words = f"none of the objects has the key `{key}`, but there is `{way}`"
            self.note(("key", path, key), slip("absent-key", words))

    def misspelling(self, key: Any, owner: Mapping[Any, Any], named: Container[str] = (), path: Hashable = "") -> None:
        others = (it for it in islice(owner, _KEYS_SEARCHED) if it not in named)
        if key in owner:
            self.note(("key", path, key), None)
        elif close := next((it for it in others if is_misspelt(str(key), str(it))), None):
            words = f"none of the objects has the key `{key}`; did you mean `{close}`?"
            self.note(("key", path, key), slip("absent-key", words))

    def types(self, wanted: Any, actual: Any, path: Hashable = "", *, ordered: bool = False) -> None:
        """A value may rightly be of several types, so here too it takes a sign, unless the two are `ordered`."""
        if not (ours := kind_of(wanted)) or not (theirs := kind_of(actual)):
            return
        spelling = as_text(wanted) if isinstance(wanted, str | int | float) else ours  # 1 and "1" clear each other

        def words() -> str:
            return f"{show(wanted, 80)} is {ours}, but it is compared with {theirs}: {show(actual, 80)}"

        doubt = None if ours == theirs else Doubt("wrong-type", words)
        if not doubt or ordered or kind_of(_untyped(wanted)) == kind_of(_untyped(actual)):
            self.note(("type", path), doubt)
        if not doubt or _alike(plain_data(wanted), actual):
            self.note(("type", path, spelling), doubt)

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
                    self.form(form_with(actual, key))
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

    def form(self, field: str | None) -> None:
        if field:
            words = f"the body is a form with the field `{field}`, so `json` is null; search `body`"
            self.note("form", slip("partial-text", words))


@lru_cache(maxsize=4096)
def is_misspelt(name: str, other: str) -> bool:
    """By its case, its separators or one letter. Names in a series, as `tab1` or `a.txt` is, differ on purpose."""
    short, long = sorted((re.sub(r"[\s_-]", "", it).lower() for it in (name, other)), key=len)
    if short == long or len(long) - len(short) > 1:
        return short == long
    ours, theirs = (set(re.findall(r"[A-Z]?[a-z]+", it)) for it in (name, other))
    word = max(map(len, ours ^ theirs), default=0)
    at = next((at for at, pair in enumerate(zip(short, long, strict=False)) if pair[0] != pair[1]), len(short))
    if not long[at].isalpha() or word < _SHORTEST_WORD:
        return False
    is_swap = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    is_exchange = word > _SHORTEST_WORD and short[at + 1 :] == long[at + 1 :]
    return short[at:] == long[at + 1 :] if len(short) < len(long) else is_swap or is_exchange


def _way_to(key: Any, owner: Mapping[Any, Any], depth: int = _DEPTH_SEARCHED) -> str | None:
    for name, inner in islice(owner.items(), _KEYS_SEARCHED) if depth and isinstance(owner, dict) else ():
        if isinstance(inner, dict) and (way := key if inner.get(key) else _way_to(key, inner, depth - 1)):
            return f"{name}.{way}"
    return None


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


def _untyped(value: Any) -> Any:
    """What a text would be without its quotes."""
    with suppress(ValueError):
        return json.loads(value) if isinstance(value, str) and len(value) < 30 else value
    return value


def _alike(one: Any, other: Any) -> bool:
    """Whether only the type keeps the two apart, or that one stands inside the other."""
    if isinstance(one, list | dict) or isinstance(other, list | dict):
        return _holds(one, other) or _holds(other, one) or all(it in ([], {}, "") for it in (one, other))
    text, typed = (one, other) if isinstance(one, str) else (other, one)
    return not any(differences(unquoted(text), typed)) if isinstance(text, str) else bool(one == other)


def _holds(owner: Any, value: Any) -> bool:
    items = owner.values() if isinstance(owner, dict) else owner if isinstance(owner, list) else ()
    return any(not any(differences(value, item, loose=True)) or _holds(item, value) for item in items)


def texts_in(reading: Reading) -> Iterator[str]:
    """Keys and wider texts included."""
    yield from (wider.whole for part in reading.throughout() for wider in part.wider)
    waiting = [reading.value]
    while waiting:
        if isinstance(one := waiting.pop(), str):
            yield one
        elif isinstance(one, list | dict):
            waiting += [*one, *one.values()] if isinstance(one, dict) else one
