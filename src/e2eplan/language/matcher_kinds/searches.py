"""Whether something is found in a value."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from e2eplan.base.readings import Reading
from e2eplan.base.source import Map, as_text
from e2eplan.base.spec import listed
from e2eplan.language.compare import show
from e2eplan.language.doubts import slip
from e2eplan.language.expressions import is_literal
from e2eplan.language.judgements import Judgement, Judging, WrongKind, all_of, any_of, doubts_of
from e2eplan.language.matcher_kinds.equality import sameness
from e2eplan.language.matchers import Matcher, matcher
from e2eplan.language.patterns import Pattern, first_match, search, without_slashes
from e2eplan.language.reflowing import reflowed
from e2eplan.language.slips import texts_in

_ANCHOR = re.compile(r"[$^]|\\[AbBZ]|\(\?(?!:)")  # with none, what is found in empty text is found in all
_LOOKS_FAR_FOR_NONE = re.compile(r"\(\?<?![^)]*[*+]")
_END = re.compile(r"(?:\$|\\[zZ])\)*$")
_QUESTION = "if it is there"
_CURES = {  # by whether it is a list
    True: "write `some: {contains: …}` for a part of an item, or `some: {equals: …}` for a whole one",
    False: "`pick` the text to search, or search `keys(@)`",
}
_AS_IN_A_PATTERN = re.compile(r"\\[dswb]|\.[*+]|\w\|\w|\[\w-\w|^\^|^\(\?i\)")


def _searched(
    sought: str, is_in: Callable[[str], bool], text: Reading, judging: Judging, *, is_pattern: bool = False
) -> Judgement:
    """What is only in a wider text is neither there nor absent."""
    if is_in(text.value):
        return Judgement(True, doubts=doubts_of(text, _QUESTION, found=True), remarks=_previews(text))
    if any(is_in(wider.whole) and not is_in(wider.shown) for wider in text.wider):
        return Judgement(None, remarks=_previews(text))
    for screen in (wider for wider in text.wider if wider.columns and judging.negative and wider.shown == text.value):
        if any(map(is_in, reflowed(screen, only_full_rows=is_pattern))):
            words = f"{show(sought, 80)} is on no one row, but it is found if the program's rows are read as one line"
            judging.slips.near_miss(("rows", sought), words)
    gaps = [*text.gaps, *(gap for wider in text.wider for gap in wider.gaps)]
    return Judgement(False, doubts=doubts_of(text, _QUESTION, gaps))


def _previews(text: Reading) -> tuple[str, ...]:
    return tuple(f"{show(it.shown, 80)} is a preview of {show(it.whole)}" for it in text.wider[:1] if it.is_preview)


def _note_unsearched(sought: str, is_in: Callable[[str], bool], item: Reading, judging: Judging) -> None:
    """For a list or a mapping that a search for text cannot judge, and passes over if other items are text."""
    if judging.negative and isinstance(item.value, list | dict) and any(map(is_in, texts_in(item))):
        words = f"{show(sought, 80)} is found inside an item that is no text: {show(item.value, 80)}"
        judging.slips.near_miss(("unsearched", sought), words)


def _note_deeper_text(part: Any, subject: Reading, judging: Judging) -> None:
    """`contains` wants a whole item of a list or a key of a mapping, which a plan that seeks a word may not expect."""
    if not (judging.negative and part and isinstance(part, str)):
        return
    word = re.compile(rf"(?<![\w./-]){re.escape(part)}(?![\w/-]|\.\w)", re.ASCII)
    if holder := next((text for text in texts_in(subject) if part in text and word.search(text)), None):
        lead = "no item equals" if isinstance(subject.value, list) else "there is no key"
        words = f"{lead} {show(part, 80)}, but it is found further in: {show(holder, 80)}"
        cure = f"; {_CURES[isinstance(subject.value, list)]}"
        judging.slips.near_miss(("deeper", part), None if part in subject.value else words + cure)


@matcher
class Contains(Matcher):
    """Text holds this, a list has this item, or a mapping has this key. A list means all of them; under `not`, none."""

    key = "contains"
    takes = (str, list, dict)
    finds = True
    words = ("contains {it:all}", "does not contain {it:any}")
    demand = "contain"
    vacuous = ("", [], {})

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        self.taken(subject.value)
        each = [(part, _containing(part, subject, judging)) for part in listed(self.expected)]
        judgement = all_of(it for _, it in each)
        if lacking := [part for part, it in each if not it.seen]:
            judgement.lines = [f"expected it to contain {show(lacking)[1:-1]}, got {show(subject.value)}"]
        return judgement

    def under_not(self) -> Iterable[Matcher]:
        return [self.model_copy(update={"expected": [part]}) for part in listed(self.expected)]

    def denial(self, subject: Reading) -> str:
        whole = next((it.whole for it in subject.wider if it.shown == subject.value), subject.value)
        return f"expected it not to contain {show(self.expected)[1:-1]}, got {show(whole)}"

    @classmethod
    def compared(cls, expected: Any, shape: Any) -> list[Any]:
        parts = [] if callable(shape) else listed(expected)
        return [[part] if isinstance(shape, list) else {part: None} if is_literal(part) else part for part in parts]


def _is_found_as_a_pattern(sought: str, text: str) -> bool:
    with suppress(ValueError):  # it is no pattern
        return bool(_AS_IN_A_PATTERN.search(sought) and not search(sought, "") and search(sought, text))
    return False


def _containing(part: Any, subject: Reading, judging: Judging) -> Judgement:
    value = subject.value
    if isinstance(value, list):
        if value and all(isinstance(item, dict) for item in value) and not isinstance(part, dict):
            _note_unsearched(as_text(part), lambda text: as_text(part) in text, subject, judging)
            raise WrongKind(f"the items are mappings, so `pick` one field: {show(value)}", value)
        _note_deeper_text(part, subject, judging)
        unread = Judgement(False, doubts=doubts_of(subject, _QUESTION))
        return any_of(chain([unread], (sameness(part, item, judging, loose=True) for item in subject.items())))
    if isinstance(part, list):
        raise WrongKind(f"only a list can contain the list {show(part)}, got {show(value)}", value)
    if isinstance(part, dict):
        if not isinstance(value, dict):
            raise WrongKind(f"`contains` needs a mapping, got {show(value)}", value)
        return sameness(part, subject, judging, loose=True)
    sought = as_text(part)
    if isinstance(value, str):
        if not sought:
            judging.slips.note("empty", slip("always-holds", "one of the parts is empty, and any text contains that"))
        if judging.negative and sought not in value and _is_found_as_a_pattern(sought, value):
            words = f"`contains` takes {show(sought, 80)} literally, and as a pattern it is found; use `matches`"
            judging.slips.note("pattern", slip("taken-literally", words))
        return _searched(sought, lambda text: sought in text, subject, judging)
    if judging.negative:
        judging.slips.misspelling(sought, value)
    _note_deeper_text(part, subject, judging)
    return Judgement(sought in value, doubts=doubts_of(subject, _QUESTION, found=sought in value))


@matcher
class MatchesPattern(Matcher):
    """The text has a match for this regular expression. Beside a verb, `(?P<name>…)` saves that part under its name."""

    key = "matches"
    expected: Pattern
    takes = (str,)
    finds = True
    words = ("matches the pattern {it:code}", "does not match the pattern {it:code}")
    demand = "match the pattern"
    vacuous = ("",)

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        is_in = partial(search, self.expected)
        _note_unsearched(self.expected, is_in, subject, judging)
        text = self.taken(subject.value)
        judgement = _searched(self.expected, is_in, subject, judging, is_pattern=True)
        if not judgement.seen:
            judgement.lines = [f"expected a match for /{self.expected}/, got {show(text)}"]
        elif subject.gaps and self._speaks_of_all(text):
            judgement.doubts = doubts_of(subject, "if all of it matches")
        if judging.negative and judgement.seen is False:
            self._note_slips(text, judging)
        return judgement

    def _speaks_of_all(self, text: str) -> bool:
        """Such a match says that something is absent, as that of `^[^x]*$` does."""
        is_whole = _END.search(pattern := self.expected) and first_match(pattern, text) in (text, text.rstrip("\n"))
        return bool(is_whole or _LOOKS_FAR_FOR_NONE.search(pattern))

    def _note_slips(self, text: str, judging: Judging) -> None:
        """The pattern may be written as in JavaScript, or be meant for each line."""
        if (bare := without_slashes(pattern := self.expected)) and search(bare, text):
            judging.slips.near_miss("slashes", f"the slashes are part of the pattern; without them, `{bare}` is found")
        if "\n" in text and re.search(r"[$^]", pattern) and (it := first_match(f"(?m){pattern}", text) or "").strip():
            cure = r"start the pattern with `(?m)` to mean each line, or write `\A` and `\Z`"
            words = f"`^` and `$` mean the ends of the whole text, and a line has {show(it, 80)}; {cure}"
            judging.slips.near_miss("lines", words)

    @classmethod
    def holds_for_anything(cls, raw: Map) -> bool:
        with suppress(ValueError):  # reported as a bad pattern
            return is_literal(pattern := raw[cls.key]) and not _ANCHOR.search(pattern) and search(str(pattern), "")
        return False
