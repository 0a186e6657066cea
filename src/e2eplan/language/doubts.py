"""Comparisons that could not have come out otherwise: a key that no object has, a value of another type.

Matchers, picks and expressions tell of each comparison that they make. A doubt stands at the end of a step only if no
comparison at the same place, in any try, found the key or met the right type.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, NamedTuple

from e2eplan.base.errors import nearest
from e2eplan.base.partial_text import Abridged, PartialText, Undecoded, Wrapped, whole_of
from e2eplan.base.source import Map, Plain, Position, as_text, plain_data, unquoted
from e2eplan.language.compare import differences, is_number, show
from e2eplan.language.patterns import first_match, search, without_slashes
from e2eplan.language.reflowing import reflowed

_KEYS_SEARCHED = 200


class Doubt(NamedTuple):
    rule: str
    words: Callable[[], str]  # most doubts are cleared before anyone reads them
    certain: bool = False  # no correct plan has it, so it is a failure and not a warning
    headline: str = "held only by a mistake in the plan"  # of that failure


class Doubts:
    """Those of one step or claim."""

    def __init__(self) -> None:
        self._by_place: dict[tuple[Position | None, Hashable], Doubt | None] = {}

    def add(self, at: Position | None, about: Hashable, doubt: Doubt | None) -> None:
        """None clears the place for good."""
        if self._by_place.get((at, about), True) is not None:
            self._by_place[at, about] = doubt

    def replace(self, at: Position | None, about: Hashable, doubt: Doubt | None) -> None:
        """For a place at which only the last look counts."""
        self._by_place[at, about] = doubt

    def standing(self) -> list[tuple[Position | None, Doubt]]:
        return [(at, doubt) for (at, _), doubt in self._by_place.items() if doubt]


_NOTING: ContextVar[tuple[Doubts, Position | None] | None] = ContextVar("noting", default=None)


@contextmanager
def noting(at: Position | None, doubts: Doubts | None = None) -> Iterator[None]:
    """Doubts that come up inside are about `at`. They go to `doubts`, or else where they went before."""
    outer = _NOTING.get()
    doubts = doubts or (outer[0] if outer else None)
    token = _NOTING.set((doubts, at) if doubts else None)
    try:
        yield
    finally:
        _NOTING.reset(token)


def note(about: Hashable, doubt: Doubt | None) -> None:
    if now := _NOTING.get():
        now[0].add(now[1], about, doubt)


def note_latest(about: Hashable, doubt: Doubt | None) -> None:
    """For where only the last look counts."""
    if now := _NOTING.get():
        now[0].replace(now[1], about, doubt)


def near_key(key: str, keys: Iterable[Any]) -> str | None:
    return nearest(key, map(str, islice(keys, _KEYS_SEARCHED)))


def note_key(key: Any, owner: Mapping[Any, Any], path: Hashable = "") -> None:
    def words() -> str:
        close = near_key(key, owner)
        return f"none of the objects has the key `{key}`" + (f"; did you mean `{close}`?" if close else "")

    note(("key", path, key), None if key in owner else Doubt("absent-key", words))


def note_misspelling(key: str, owner: Mapping[Any, Any], named: Iterable[str] = ()) -> None:
    """For where the plan expects that a key may be absent. Only a key that is nearly the same is suspicious then."""
    if _NOTING.get() is None:
        return
    others = set(islice(owner, _KEYS_SEARCHED)).difference(named)
    if key in owner or nearest(key, map(str, others), cutoff=0.75):
        note_key(key, owner)


def note_not_found(text: Any, *, relied_on: bool) -> None:
    """Tells of a search in `text` that found nothing. `relied_on` says that the plan surely takes that for absence."""
    if isinstance(text, PartialText):
        words = f"not finding something does not show that it is absent, as {text.why}"
        certain = relied_on and text.lost
        note(("not found", certain), Doubt("partial-text", lambda: words, certain, "cannot be told"))


def note_abridged(value: Any, *, relied_on: bool) -> None:
    """Tells of a look into `value`, or at its size."""
    if isinstance(value, Abridged):
        words = f"only {show(value, 80)} is known, as {value.why}"
        note(("abridged", relied_on), Doubt("partial-text", lambda: words, relied_on, "cannot be told"))


def note_hidden_match(wanted: Any, actual: Any, *, loose: bool) -> None:
    """For a comparison that the plan wants to fail. The two may differ only where a value was not kept."""
    hiding = []

    def guessed(ours: Any, theirs: Any) -> Any:
        if isinstance(theirs, Abridged) and theirs.may_be(ours):
            hiding.append(theirs)
            return plain_data(ours)
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return theirs | {key: guessed(item, theirs[key]) for key, item in ours.items() if key in theirs}
        if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
            return list(map(guessed, ours, theirs))
        return theirs

    guess = guessed(wanted, actual)
    if hiding and not any(differences(wanted, guess, loose=loose)):
        note_abridged(hiding[0], relied_on=True)


def kind_of(value: Any) -> str | None:
    """None for null, which may stand in for a value of any type."""
    if value is None:
        return None
    if is_number(value):
        return "a number"
    kinds = ((bool, "true or false"), (str, "text"), (list | tuple, "a list"), (Mapping, "a mapping"))
    return next((words for kind, words in kinds if isinstance(value, kind)), f"a {type(value).__name__}")


def note_types(wanted: Any, actual: Any, path: Hashable = "") -> None:
    """Tells of one comparison. It is certainly a mistake if only the type keeps the two apart."""
    if isinstance(actual, Abridged):
        return
    if _NOTING.get() is None or not (ours := kind_of(wanted)) or not (theirs := kind_of(actual)):
        return
    spelling = as_text(wanted) if isinstance(wanted, str | int | float) else ours  # 1 and "1" clear each other

    def words() -> str:
        return f"{show(wanted, 80)} is {ours}, but it is compared with {theirs}: {show(actual, 80)}"

    note(("type", path), None if ours == theirs else Doubt("wrong-type", words))
    if ours == theirs or _alike(wanted, actual):
        note(("type", path, spelling), None if ours == theirs else Doubt("wrong-type", words, certain=True))


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, list):
        one, other = other, one
    if isinstance(other, list):
        return any(next(differences(one, item, loose=True), None) is None for item in other)
    text, typed = (one, other) if isinstance(one, str) else (other, one)
    return isinstance(text, str) and next(differences(unquoted(text), typed), None) is None


def note_list(value: Any, path: Hashable) -> None:
    """Tells of a pick that takes `value` for a list."""
    note_abridged(value, relied_on=False)

    def words() -> str:
        return f"the pick needs a list where there is {kind_of(value)}: {show(value, 80)}"

    if value is not None:
        note(("list", path), None if isinstance(value, list) else Doubt("wrong-type", words))


def note_deeper_text(part: Any, subject: list[Any] | dict[Any, Any]) -> None:
    """`contains` wants a whole item of a list or a key of a mapping, which a plan that seeks a word may not expect."""
    if not (part and isinstance(part, str)):
        return
    word = re.compile(rf"(?<![\w./-]){re.escape(part)}(?![\w/-]|\.\w)", re.ASCII)
    if holder := next((text for text in map(whole_of, texts_in(subject)) if part in text and word.search(text)), None):
        lead = "no item equals" if isinstance(subject, list) else "there is no key"
        words = f"{lead} {show(part, 80)}, but it is found further in: {show(holder, 80)}"
        note(("deeper", part), None if part in subject else Doubt("near-miss", lambda: words))


def note_unsearched(sought: str, item: Any, *, is_pattern: bool = False) -> None:
    """For a list or a mapping that a search for text cannot judge, and passes over if other items are text."""
    for text in map(whole_of, texts_in(item)) if isinstance(item, list | dict) else ():
        if search(sought, text) if is_pattern else sought in text:
            words = f"{show(sought, 80)} is found inside an item that is no text: {show(item, 80)}"
            return note_near_miss(("unsearched", sought), words)
    return None


def texts_in(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(one := waiting.pop(), str):
            yield one
        elif isinstance(one, list | dict):
            waiting += [*one, *one.values()] if isinstance(one, dict) else one


def note_near_miss(about: Hashable, words: str | None) -> None:
    note(about, None if words is None else Doubt("near-miss", lambda: words))


def note_pattern(pattern: str, text: str) -> None:
    """For a pattern that was not found. It may be written as in JavaScript, or be meant for each line."""
    if (bare := without_slashes(pattern)) and search(bare, text):
        note_near_miss("slashes", f"the slashes are part of the pattern; without them, `{bare}` is found")
    if "\n" in text and re.search(r"[$^]", pattern) and (found := first_match(f"(?m){pattern}", text) or "").strip():
        cure = r"start the pattern with `(?m)` to mean each line, or write `\A` and `\Z`"
        note_near_miss(
            "lines", f"`^` and `$` mean the ends of the whole text, and a line has {show(found, 80)}; {cure}"
        )


def note_broken_line(sought: str, screen: Any, *, is_pattern: bool = False) -> None:
    """For what was not found on a screen, whose program may have broken it over rows."""
    if isinstance(screen, Wrapped) and _NOTING.get():
        texts = reflowed(screen, only_full_rows=is_pattern)
        if any(search(sought, text) if is_pattern else sought in text for text in texts):
            words = f"{show(sought, 80)} is on no one row, but it is found if the program's rows are read as one line"
            note_near_miss(("rows", sought), words)


def note_longer_list(wanted: Any, actual: Any) -> None:
    """For a `like` that the plan wants to fail. It does on any list of another length."""

    def is_among(ours: Any, theirs: Any) -> bool:
        if ours and isinstance(ours, list) and isinstance(theirs, list) and len(ours) < len(theirs):
            return all(any(is_among(item, other) for other in theirs) for item in ours)
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return all(key in theirs and is_among(item, theirs[key]) for key, item in ours.items())
        return not any(differences(ours, theirs, loose=True))

    if is_among(wanted, actual) and any(differences(wanted, actual, loose=True)):
        note_near_miss("longer", f"{show(actual, 80)} differs only by having more items; did you mean `contains`?")


def why_not_in_json(message: Any, key: str | None = None) -> str | None:
    """For a request whose `json` is null: why its body may hold something, or that key, all the same."""
    if not (isinstance(message, dict) and message.get("json", True) is None):
        return None
    if isinstance(body := message.get("body"), Undecoded):
        return body.why
    if (
        key
        and isinstance(body, str)
        and re.search(rf'(?:^|&){re.escape(key)}(?:=|\[|%5B)|; name="{re.escape(key)}"', body)
    ):
        return f"the body is a form with the field `{key}`, so `json` is null; search `body`"
    return None


def note_not_in_json(why: str | None, *, relied_on: bool) -> None:
    if why:
        note(("not json", relied_on), Doubt("partial-text", lambda: why, relied_on, "cannot be told"))


def note_comparison(wanted: Any, actual: Any, *, loose: bool, textual: bool, path: str = "") -> None:
    """Tells of each key and each value that a matcher compares."""
    if textual and isinstance(actual, str) and isinstance(wanted, Plain | int | float):
        wanted = as_text(wanted)
    note_types(plain_data(wanted) if isinstance(wanted, Plain) else wanted, actual, path)
    # A whole mapping that was saved earlier may well have other keys than today's.
    if isinstance(wanted, dict if loose else Map) and isinstance(actual, dict):
        if not loose and 0 < len(wanted) < len(actual) and not any(differences(wanted, actual, loose=True)):
            words = f"{show(actual, 80)} differs only by having more keys; did you mean `like`?"
            note(("partial", path), Doubt("near-miss", lambda: words))
        if isinstance(sought := wanted.get("json"), dict):
            others = {key: item for key, item in wanted.items() if key != "json"}
            for key in () if any(differences(others, actual, loose=True)) else sought:
                note_not_in_json(why_not_in_json(actual, key), relied_on=False)
        for key, item in wanted.items():
            note_key(key, actual, path)
            if key in actual:
                note_comparison(item, actual[key], loose=loose, textual=textual, path=f"{path}.{key}")
    elif isinstance(wanted, str) and isinstance(actual, str) and wanted.strip() and wanted.strip() == actual.strip():
        words = f"{show(actual, 80)} differs only by white space at its ends"
        note(("space", path), None if wanted == actual else Doubt("near-miss", lambda: words))
    elif isinstance(wanted, list) and isinstance(actual, list):
        for item, other in zip(wanted, actual, strict=False):
            note_comparison(item, other, loose=loose, textual=textual, path=f"{path}[]")
