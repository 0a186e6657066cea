"""Ties each plain `expect(value)` to what the test had read from the app.

A test goes the same way whenever it reads the same values. So a reading that no assertion is tied to is *pinned*: it
must be as it was in the recorded run. An assertion on a computed value pins all that it may come from, which makes the
plan stricter than its test.
"""

import linecache
import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from e2eplan.authoring.from_playwright.dependence import has_other_uses, lines_behind
from e2eplan.authoring.from_playwright.journal import UNDEFINED, Entry, Frame, Unconvertible, is_json
from e2eplan.authoring.from_playwright.locators import Keys
from e2eplan.authoring.from_playwright.texts import Expression, is_pattern, pattern_of

_COMPARISONS = {
    **dict.fromkeys(("toBe", "toEqual", "toStrictEqual"), "equals"),
    **dict.fromkeys(("toContain", "toContainEqual", "toMatch"), "contains"),
    "toBeGreaterThan": "gt",
    "toBeGreaterThanOrEqual": "gte",
    "toBeLessThan": "lt",
    "toBeLessThanOrEqual": "lte",
    "toHaveLength": "length",
    "toMatchObject": "like",
}
_TELL_LITTLE = ("now", "stat", "lstat")  # these matter only to what is computed from them
_OF_A_STAT = re.compile(r"\.(size|mode|[amc]time|birthtime)")
_DISTINCT_LENGTH = 8  # a shorter text may equal another by chance
_DECLARED = re.compile(r"(?:\b(?:const|let|var) |^)(\w+)(?:: [^=]+)? ?=(?![=>])")
_OPERATOR = re.compile(r"&&|\|\||[=!]==|[^=]> | <=? | >= |\(!")


@dataclass(eq=False)
class Source:
    """A value that the test read, or a part of it that the test looked at."""

    read: Entry
    seen_at: Entry
    value: Any
    keys: tuple[str | int, ...] = ()
    measure: str | None = None
    format: str | None = None
    is_optional: bool = False  # it is not pinned merely because no assertion is tied to it
    checks: list[Keys] = field(default_factory=list)
    asserted_by: Entry | None = None
    is_pinned: bool = False
    is_followed: bool = False  # each look at one of its parts is a source of its own
    save: str | None = None

    @property
    def names(self) -> set[str]:
        """The variables that may hold it."""
        return {name for frame in self.seen_at.frames for name in _DECLARED.findall(frame.source)}

    @property
    def has_other_uses(self) -> bool:
        """Such as in a branch or a loop, which no assertion tells of."""
        frames = self.seen_at.frames if not isinstance(self.value, dict) and not self.is_followed else ()
        return any(has_other_uses(name, frame) for frame in frames for name in _DECLARED.findall(frame.source))

    def pin(self, assertion: Entry) -> None:
        self.is_pinned, self.asserted_by = True, assertion

    def as_it_was(self) -> Keys:
        if self.measure:
            return {self.measure: self.value}
        if self.value == UNDEFINED or self.value is None:
            return {"exists": False}
        if not is_json(self.value):
            raise Unconvertible("its value is not JSON")
        return {"equals": self.value}


def _own_frames(entry: Entry, assertion: Entry) -> list[Frame]:
    """Without the calls that both are inside."""
    shared = takewhile(
        lambda pair: pair[0].line == pair[1].line, zip(entry.frames, assertion.frames[:-1], strict=False)
    )
    return entry.frames[len(list(shared)) :] or entry.frames[-1:]


def _is_same(read: Any, actual: Any) -> bool:
    if isinstance(read, str) and isinstance(actual, str):
        return actual in (read, read.strip())
    return bool(isinstance(read, bool) == isinstance(actual, bool) and read == actual)


def _matchers_of(assertion: Entry, source: Source) -> Keys | None:
    """None where only a pin says as much."""
    method, expected, negated = assertion.method, next(iter(assertion.args), UNDEFINED), assertion.negated
    if method in ("toBeDefined", "toBeUndefined", "toBeNull") and source.value not in (None, UNDEFINED):
        return {"exists": True}
    if method == "toBeTruthy" and not negated and isinstance(assertion.value, str | dict | list):
        return {"length": {"gte": 1}} if isinstance(assertion.value, str) else {"exists": True}
    if method == "toMatch" and is_pattern(expected) and assertion.value == source.value:
        matchers: Keys = {"matches": pattern_of(expected)}
    elif method == "toHaveProperty" and len(assertion.args) == 1 and re.fullmatch(r"[\w-]+", str(expected)):
        matchers = {"contains": expected}
    elif (name := _COMPARISONS.get(method)) and is_json(expected) and expected is not None:
        is_trimmed = assertion.value != source.value and (name != "contains" or negated)
        if is_trimmed or (name == "contains" and isinstance(expected, list)) or source.value in (None, UNDEFINED):
            return None
        matchers = {name: expected}
    else:
        return None
    return {"not": matchers} if negated else matchers


class Readings:
    def __init__(self) -> None:
        self._sources: list[Source] = []
        self._unseen: list[Entry] = []
        self._saved = 0

    def add(self, read: Entry, value: Any, *, is_optional: bool) -> None:
        """A hand-written loop that waits for a value counts with its last round."""
        what = {"path", "chain", "file", "args"}
        for last in self._sources[-1:]:
            is_implied = read.kind == "file" and (last.read.file, last.value) == (read.file, True)  # that it exists
            is_repeated = last.read.model_dump(include=what) == read.model_dump(include=what)
            if not last.asserted_by and (is_repeated or (is_implied and not is_optional)):
                self._sources = [source for source in self._sources if source.read is not last.read]
        is_followed = read.kind == "request" or bool(
            isinstance(value, dict | list) and re.search("eval|Box", read.method)
        )
        self._sources.append(Source(read, read, value, is_optional=is_optional or is_followed, is_followed=is_followed))

    def add_part(self, entry: Entry) -> Source | None:
        assert entry.origin
        origin, its = entry.origin, [it for it in self._sources if it.read.start == entry.origin.read]
        if not its:
            return None
        for outer in its:
            if outer.keys == origin.keys[: len(outer.keys)] and outer.measure != "length":
                outer.is_optional |= outer.keys != origin.keys or outer.measure != entry.measure
        same = (origin.keys, entry.measure, origin.format)
        source = next((it for it in its if (it.keys, it.measure, it.format) == same), None)
        if source:
            self._sources.remove(source)
        source = source or Source(its[0].read, entry, entry.value, *same)
        source.seen_at = entry
        self._sources.append(source)
        return source

    def add_unseen(self, entry: Entry) -> None:
        """The test has a way to learn something that no probe reads, such as a listener."""
        self._unseen.append(entry)

    def of(self, read: Entry) -> list[Source]:
        its = [source for source in self._sources if source.read is read]
        return [source for source in its if source.asserted_by or source.save or not source.is_optional]

    def _surely_asserted(self, assertion: Entry) -> Source | None:
        """By its value and by the suite's own line, or by a value that is no coincidence."""
        line, at = assertion.line, assertion.place
        equal = [it for it in self._sources if it.measure != "exists" and _is_same(it.value, assertion.value)][::-1]

        def is_meant(source: Source) -> bool:
            is_in_line = any((it.file, it.line) == (at.file, at.line) for it in source.seen_at.frames if at)
            is_named = any(re.search(rf"expect(\.soft)?\({name}!?(\??\.trim\(\))?[,)]", line) for name in source.names)
            is_polled = assertion.poll and assertion.path[-1] in source.seen_at.path and source is self._sources[-1]
            return (is_in_line or is_named or is_polled) and not _OPERATOR.search(line)

        is_distinct = isinstance(assertion.value, str) and len(assertion.value) >= _DISTINCT_LENGTH
        return next(iter([*filter(is_meant, equal), *equal * is_distinct]), None)

    def tie(self, assertion: Entry) -> None:
        if assertion.promise == "rejects":
            raise Unconvertible("no matcher is like `rejects`")
        source = self.add_part(assertion) if assertion.origin else self._surely_asserted(assertion)
        if source is None:
            self._pin_all(assertion)
        elif (matchers := _matchers_of(assertion, source)) is None:
            source.pin(assertion)
        else:
            source.asserted_by = assertion
            source.is_pinned |= not source.keys and source.has_other_uses
            matchers = self._with_saved(matchers, assertion, source)
            source.checks.append({source.measure: matchers.get("equals", matchers)} if source.measure else matchers)

    def _with_saved(self, matchers: Keys, assertion: Entry, asserted: Source) -> Keys:
        """What is compared with an earlier reading is compared with that of the same run."""
        if "not" in matchers:
            return {"not": self._with_saved(matchers["not"], assertion, asserted)}
        ((matcher, expected),) = matchers.items()
        for source in reversed(self._sources):
            named = [name for name in source.names if re.search(rf"\.{assertion.method}\({name}!?\)", assertion.line)]
            is_read_as_it_is = source.read.kind == "file" or re.search("eval|count|Box|Value", source.read.method)
            is_earlier = source.read is not asserted.read and not source.measure and source.value == expected
            if named and is_earlier and is_read_as_it_is:
                self._saved += not source.save
                source.save = source.save or f"{named[0]}_{self._saved}"
                return {matcher: Expression(f"${{{{ {source.save} }}}}")}
        return matchers

    def _pin_all(self, assertion: Entry) -> None:
        behind = lines_behind(assertion.frames)

        def leads_to_it(entry: Entry) -> bool:
            is_polled = assertion.poll and assertion.path[-1] in entry.path
            return is_polled or any((frame.file, frame.line) in behind for frame in _own_frames(entry, assertion))

        for unseen in self._unseen:
            is_used = (
                type(assertion.value) in (int, float)
                if unseen.method == "now"
                else any(_OF_A_STAT.search(linecache.getline(str(at), n)) for at, n in behind)
            )
            if unseen.method not in _TELL_LITTLE or (leads_to_it(unseen) and is_used):
                raise Unconvertible(f"its value may come from `{unseen.method}`, which no probe reads")
        if not (leading := [it for it in self._sources if leads_to_it(it.seen_at) or leads_to_it(it.read)]):
            raise Unconvertible("its value does not come from the app or from a file")
        in_parts = {source.read.start for source in self._sources if source.keys or source.format}
        for source in leading:
            is_named = any(re.search(rf"\b{name}\b(?!\??\.\w+\b(?!\())", assertion.line) for name in source.names)
            is_whole = source.seen_at is source.read
            has_parts = source.read.start in in_parts if is_whole else source.is_optional
            if not has_parts or (is_whole and is_named and isinstance(source.value, str)):
                source.pin(assertion)
