"""Holds a value to matchers."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.partial_text import Previewed, Wrapped, whole_of
from e2eplan.base.source import Plain, as_text, plain_data, unquoted
from e2eplan.language.compare import differences, is_number, show
from e2eplan.language.doubts import (
    Doubt,
    note,
    note_abridged,
    note_broken_line,
    note_comparison,
    note_deeper_text,
    note_hidden_match,
    note_longer_list,
    note_misspelling,
    note_not_found,
    note_pattern,
    note_unsearched,
    noting,
)
from e2eplan.language.growth import ComparisonLimit
from e2eplan.language.json_schema import Overlooked, schema_faults
from e2eplan.language.matchers import Matchers
from e2eplan.language.patterns import search
from e2eplan.language.picks import Missing, apply_pick, filters_each_item, outcome_of
from e2eplan.language.schema_keywords import ignored_keywords

_ORDER = {
    "gt": (operator.gt, "more than"),
    "gte": (operator.ge, "at least"),
    "lt": (operator.lt, "less than"),
    "lte": (operator.le, "at most"),
}
_LINES = 40


class Unfit(NotYet):
    """The subject is missing or of the wrong kind, so that even `not` must fail."""


class WrongKind(Unfit):
    """The subject is there, and no value of its kind could satisfy the matcher."""

    def __init__(self, line: str, subject: Any) -> None:
        super().__init__("did not hold", [line])
        self.subject = subject


@dataclass(frozen=True)
class Judge:
    """Holds values to matchers. `textual` says that the subject is all text, so scalars are read as typed."""

    textual: bool = False
    compare_file: Callable[[str, Any, Matchers], list[str]] | None = None
    negative: bool = False  # the plan wants the matchers not to hold, so a mistake in them would go unseen
    deadline: ComparisonLimit = field(default_factory=ComparisonLimit)

    def demand(self, matchers: Matchers, subject: Any) -> Any:
        """Returns the picked value if every matcher holds. Otherwise raises NotYet, which points at the matcher."""
        subject = self._picked(matchers, subject)
        for name in matchers.given:
            try:
                if lines := list(islice(self._faults(name, matchers, subject), _LINES)):
                    raise NotYet("did not hold", lines)
            except Failure as failure:
                failure.at = matchers.at(name) or failure.at
                if name != "golden" and not isinstance(subject, Missing | bytes):
                    failure.compared, failure.matcher = (_written(matchers, name), subject), name
                raise
        return subject

    def _picked(self, matchers: Matchers, subject: Any) -> Any:
        if matchers.pick is None:
            return subject
        try:
            with noting(matchers.at("pick")):
                denying = self.negative or matchers.denies
                picked = apply_pick(matchers.pick, subject, strict=matchers.exists is None, denying=denying)
        except NotYet as failure:
            raise Unfit("did not hold", [failure.message], matchers.at("pick")) from None
        if matchers.wants_only_presence and _says_no(matchers.pick, picked):
            raise Unfit(
                "did not hold", [f"pick `{matchers.pick}` yields {show(picked)}"], matchers.at(matchers.given[0])
            )
        if picked and _is_hollow(picked) and filters_each_item(matchers.pick) and _wants_items(matchers):
            words = (
                f"the filter matches nothing, and leaves {show(picked)}; end the pick with `| []` to count the matches"
            )
            raise Unfit("did not hold", [words], matchers.at("pick"))
        return picked

    def _faults(self, name: str, matchers: Matchers, subject: Any) -> Iterable[str]:
        self.deadline.check()
        with noting(matchers.at(name)):
            return self._applied(name, matchers, subject)

    def _applied(self, name: str, matchers: Matchers, subject: Any) -> Iterable[str]:
        wanted = matchers.expected(name)
        if name == "exists":
            there = subject is not None and not isinstance(subject, Missing)
            if there == wanted:
                return []
            return [f"expected nothing, got {show(subject)}" if there else getattr(subject, "why", "it is null")]
        if isinstance(subject, Missing):
            raise Unfit("did not hold", [subject.why])
        match name:
            case "equals" | "like":
                if self.negative and name == "like" and not matchers.is_one_expression(name):
                    note_longer_list(wanted, subject)
                return self._differences(wanted, subject, loose=name == "like")
            case "near":
                subject = self._numeric(name, subject)
                if self.negative:
                    note_comparison(wanted, subject, loose=True, textual=False)
                return differences(wanted, subject, loose=True, tolerance=matchers.tolerance or 0)
            case "contains":
                lacking = [part for part in _parts(wanted) if not self._contains(subject, part)]
                return [f"expected it to contain {show(lacking)[1:-1]}, got {show(subject)}"] if lacking else []
            case "matches":
                if self.negative:
                    note_unsearched(wanted, subject, is_pattern=True)
                found = search(wanted, _of_kind(name, subject, str, "text"))
                if self.negative and not found and isinstance(subject, Previewed):
                    found = search(wanted, subject.whole)
                if self.negative and not found:
                    note_not_found(whole_of(subject), relied_on=True)
                    note_pattern(wanted, subject)
                    note_broken_line(wanted, subject, is_pattern=True)
                return [] if found else [f"expected a match for /{wanted}/, got {show(subject)}"]
            case "one_of":
                found = any(self._same(option, subject) for option in wanted)
                return [] if found else [f"expected one of {show(wanted)}, got {show(subject)}"]
            case "length":
                note_abridged(subject, relied_on=True)
                size = len(_of_kind(name, subject, str | list | dict | bytes, "text, a list or a mapping"))
                lines = Judge(negative=self.negative, deadline=self.deadline)._lines(wanted, size)
                return [f"length: {line}, in {show(subject)}" for line in lines]
            case "schema":
                return self._against_schema(matchers, subject)
            case "not":
                # Beside `equals`, a negative can only be there to tell two types apart.
                return replace(self, negative=not matchers.has("equals"))._negated(wanted, subject)
            case "some" | "every":
                return self._quantified(name, wanted, _of_kind(name, subject, list, "a list"))
            case "golden" | "same_as":
                if self.compare_file is None:
                    raise Failure(f"`{name}` cannot be used here")
                return self.compare_file(name, subject, matchers)
        compare, words = _ORDER[name]
        number = _of_kind(name, self._numeric(name, subject), int | float, "a number")
        return [] if compare(number, wanted) else [f"expected {words} {wanted:.15g}, got {show(subject)}"]

    def _against_schema(self, matchers: Matchers, subject: Any) -> list[str]:
        for ignored in ignored_keywords(matchers.schema_) if matchers.is_computed("schema") else ():  # else lint has
            note(ignored.message, Doubt(ignored.rule, partial(str, ignored.message), ignored.certain))
        try:
            return schema_faults(matchers.schema_, subject, self.deadline, negative=self.negative)
        except Overlooked as overlooked:
            raise WrongKind(str(overlooked), subject) from None

    def _differences(self, wanted: Any, subject: Any, *, loose: bool) -> Iterator[str]:
        self.deadline.check()
        if self.negative:
            note_comparison(wanted, subject, loose=loose, textual=self.textual)
            note_hidden_match(wanted, subject, loose=loose)
        return differences(wanted, subject, loose=loose, textual=self.textual)

    def _same(self, wanted: Any, subject: Any, *, loose: bool = False) -> bool:
        return next(self._differences(wanted, subject, loose=loose), None) is None

    def _numeric(self, name: str, subject: Any) -> Any:
        if self.textual and isinstance(subject, str):
            subject = plain_data(unquoted(subject.strip().removesuffix("px")))
        return (
            subject if is_number(subject) and not _is_nan(subject) else _of_kind(name, subject, dict | list, "a number")
        )

    def _contains(self, subject: Any, part: Any) -> bool:
        _of_kind("contains", subject, str | list | dict, "text, a list or a mapping")
        if isinstance(subject, list):
            if subject and all(isinstance(item, dict) for item in subject) and not isinstance(part, dict):
                if self.negative:
                    note_unsearched(as_text(part), subject)
                raise WrongKind(f"the items are mappings, so `pick` one field: {show(subject)}", subject)
            if self.negative:
                note_deeper_text(part, subject)
            return any(self._same(part, item, loose=True) for item in subject)
        if isinstance(part, dict):
            return self._same(part, _of_kind("contains", subject, dict, "a mapping"), loose=True)
        if isinstance(part, list):
            raise WrongKind(f"only a list can contain the list {show(part)}, got {show(subject)}", subject)
        if part == "" and isinstance(subject, str):
            note("empty", Doubt("always-holds", lambda: "one of the parts is empty, and any text contains that"))
        if self.negative and isinstance(subject, dict):
            note_misspelling(as_text(part), subject)
            note_deeper_text(part, subject)
        found = as_text(part) in subject or (self.negative and as_text(part) in whole_of(subject))
        if self.negative and not found:
            note_not_found(whole_of(subject), relied_on=True)
            note_broken_line(as_text(part), subject)
        return found

    def _lines(self, matchers: Matchers, subject: Any) -> list[str]:
        try:
            self.demand(matchers, subject)
        except Unfit:
            raise
        except NotYet as failure:
            return failure.details or [failure.message]
        return []

    def _negated(self, inner: Matchers, subject: Any) -> Iterable[str]:
        subject = self._picked(inner, subject)
        for name in inner.given:
            if name == "contains" and not isinstance(subject, Missing):
                with noting(inner.at(name)):
                    found = [part for part in _parts(inner.contains) if self._contains(subject, part)]
                if found:
                    yield f"expected it not to contain {show(found)[1:-1]}, got {show(whole_of(subject))}"
            elif name == "every" and subject == []:
                yield "the list is empty"
            elif name == "golden":
                raise Failure("`golden` cannot stand under `not`, as --update would make it fail; use `same_as`")
            elif name == "same_as":
                if self._is_same_as(inner, subject):
                    yield f"expected it to differ from {inner.expected(name).name}"
            elif next(iter(self._faults(name, inner, subject)), None) is None:
                yield f"expected not {show(_written(inner, name))}, got {show(subject)}"
                yield from self._found_beyond_a_preview(inner, name, subject)

    def _found_beyond_a_preview(self, matchers: Matchers, name: str, subject: Any) -> Iterator[str]:
        if name == "some":
            logged = (
                item
                for item in subject
                if isinstance(item, Previewed) and not self._lines(matchers.expected(name), item)
            )
        else:
            logged = (item for item in [subject] if isinstance(item, Previewed) and not isinstance(item, Wrapped))
        yield from (f"{show(item, 80)} is a preview of {show(item.whole)}" for item in islice(logged, 1))

    def _is_same_as(self, matchers: Matchers, subject: Any) -> bool:
        try:
            return not self._faults("same_as", matchers, subject)
        except Unfit:
            raise
        except NotYet:
            return False

    def _quantified(self, name: str, inner: Matchers, items: list[Any]) -> list[str]:
        if not items:
            return ["the list is empty"]
        lines: list[str] = []
        unfit: list[Unfit] = []
        for index, item in enumerate(items):
            try:
                faults = self._lines(inner, item)
            except Unfit as failure:
                faults = failure.details
                unfit.append(failure)
            if name == "some" and not faults:
                return []
            lines += [f"[{index}] {fault}" for fault in faults]
            if name == "every" and len(lines) >= _LINES and len(unfit) <= index:
                break
        if len(unfit) == len(items):
            unfit[0].details = lines[:10]
            raise unfit[0]
        return [f"none of the {len(items)} items fits:", *lines[:10]] if name == "some" else lines


def _says_no(pick: str, picked: Any) -> bool:
    """A filter that matches nothing, or a comparison that is false. Either exists, but no plan means that."""
    outcome = outcome_of(pick)
    return (outcome == "filter_projection" and picked == []) or (outcome == "comparator" and picked is False)


def _is_hollow(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_hollow, value))


def _wants_items(matchers: Matchers) -> bool:
    """Whether they take a list that is not empty for a find, with no look at what it holds."""
    if matchers.has("every") or matchers.has("equals"):
        return False
    if (
        (inner := matchers.not_)
        and inner.pick is None
        and (inner.equals == [] or (inner.length and inner.length.denies))
    ):
        return True
    return matchers.wants_only_presence or bool(matchers.length and not matchers.length.denies)


def _parts(wanted: Any) -> list[Any]:
    return wanted if isinstance(wanted, list) else [wanted]


def _written(matchers: Matchers, name: str) -> Any:
    wanted = matchers.expected(name)
    if isinstance(wanted, Matchers):
        wanted = {inner: _written(wanted, inner) if inner != "equals" else wanted.equals for inner in wanted.given}
    return plain_data(wanted if name in ("equals", "like") else {name: wanted})


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _of_kind(name: str, subject: Any, kind: Any, words: str) -> Any:
    if not isinstance(subject, kind) or isinstance(subject, bool | Plain) or _is_nan(subject):
        raise WrongKind(f"`{name}` needs {words}, got {show(subject)}", subject)
    return subject
