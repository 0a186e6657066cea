"""Swaps what differs from run to run for tokens such as `{{workspace}}` and `{{uuid:1}}`, and back.

The same value always gets the same token, so relations between values survive.
"""

import contextlib
import getpass
import json
import re
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

from pydantic import Field

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.spec import Spec, Text
from e2eplan.language.dates import alike, fields_of, with_date_tokens
from e2eplan.language.patterns import Pattern, checked_by, compile_pattern
from e2eplan.language.times import TIME_OF_DAY, Times, present_times
from e2eplan.language.windows_paths import with_slashes

NUMBERED_TOKEN = re.compile(r"\{\{(\w+):(\d{1,9})\}\}")

_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\|\\\\")
_CALL_KEYS = {"call_id", "callId", "tool_call_id", "toolCallId", "tool_use_id"}
_SHAPES = {
    "uuid": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "call": r"(?<![A-Za-z0-9])(?:call|toolu|srvtoolu)_(?:[a-z0-9]{2,4}_)?[A-Za-z0-9]{20,}",
    "subagent": r"(?<![A-Za-z0-9])a[0-9a-f]{16}(?![A-Za-z0-9])",  # Claude Code's
}
_INVENTED: dict[str, Callable[[], str]] = {
    "uuid": lambda: str(uuid.uuid4()),
    "call": lambda: f"call_{uuid.uuid4().hex[:24]}",
}
# Names of accounts that are also everyday words. These are taken for the user only in the path of a home folder.
_WORDS = re.compile(
    ".{0,2}|root|user|admin|runner|test|tester|node|ubuntu|debian|app|dev|developer|build|builder|agent|worker|guest"
    "|git|docker|jenkins|vscode|codex|claude|will|mark|max|bill|art|grant|may|chase|page|rob|pat|ray|drew|frank",
    re.IGNORECASE,
)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w+", name):
        raise ValueError(f"`{name}` cannot name a token; use letters, digits and `_`")


class Rule(Spec):
    """Text that differs from run to run, and the token that stands for it in golden files and cassettes."""

    takes_expressions = False

    matches: Pattern
    """A regular expression. If it has groups, only the first group is replaced."""
    as_: Annotated[Text, checked_by(_check_name)] = Field(alias="as")
    """The token's name: `order` gives `{{order:1}}`, `{{order:2}}` and so on, one number for each value."""
    numbered: bool = True
    """False gives plain `{{order}}` for every value: for values that are equal only by chance, such as durations."""


class _Finder(NamedTuple):
    name: str
    pattern: str
    numbered: bool
    literal: str = ""  # text without which the pattern cannot match


class Normaliser:
    """`known` maps names to this run's values. Numbers are given in order of appearance, and kept between calls."""

    def __init__(
        self,
        known: Mapping[str, str],
        rules: Sequence[Rule] = (),
        now: datetime | None = None,
        times: Times | None = None,
    ) -> None:
        self._now = now = now or datetime.now(UTC)
        self.times = times or Times()
        self._days: tuple[date, ...] = ()
        spellings = dict(_spellings({**_user(), **{name: str(value) for name, value in known.items() if value}}))
        longest_first = sorted(spellings.items(), key=lambda item: -len(item[1]))
        self._before_dates = [
            *(_Finder(name, _whole(name, value), False, value) for name, value in longest_first if _is_location(value)),
            *(_Finder(rule.as_, rule.matches, rule.numbered) for rule in rules),
            *(_Finder(name, shape, True) for name, shape in _SHAPES.items()),
        ]
        self._after_dates = [
            _Finder(name, _whole(name, value), False, value) for name, value in longest_first if not _is_location(value)
        ]
        self._windows_folders = [name for name, value in known.items() if _WINDOWS_PATH.match(str(value))]
        self._fixed = {"{{" + name + "}}": value for name, value in spellings.items()}
        self._values = {"{{now}}": now.isoformat(timespec="seconds")}  # by token
        self._tokens: dict[tuple[str, str], str] = {}  # by name and value
        self._taken: set[str] = set()
        self._done: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._follow_zones()
        names = "|".join(map(re.escape, [*(finder.name for finder in self._finders), *_fields(now.date())]))
        self._token = re.compile(rf"(\{{\{{(?:{names}|user)(?::\d{{1,9}})?\}}\}})")

    def _follow_zones(self) -> None:
        """A program that starts later may be on another day."""
        if (days := self.times.days(self._now)) == self._days:
            return
        self._days, self._done = days, {}
        any_day = f"(?<![0-9])(?:{'|'.join(map(str, days))})"
        self._iso_time, self._iso_day = re.compile(any_day + TIME_OF_DAY), re.compile(any_day + "(?![0-9])")
        dates = _Finder("now", self._iso_time.pattern, False), _Finder("today", self._iso_day.pattern, False)
        self._finders = [*self._before_dates, *dates, *self._after_dates]
        self._fixed |= {"{{" + name + "}}": value for name, value in _fields(days[0]).items()}

    def normalise(self, data: Any) -> Any:
        """A copy of text or JSON-like data, with tokens. Normalising that again changes nothing."""
        self._follow_zones()
        for key, text in keyed_texts(data):
            self._taken.update(self._token.findall(text))
            if key in _CALL_KEYS and text and not self._token.search(text):
                self.token("call", text)
        return map_texts(data, self._normalised)

    def restore(self, data: Any) -> Any:
        """A copy with this run's values for the tokens. A UUID or call id that this run has not seen is made up."""
        return map_texts(data, lambda _key, text: self._token.sub(lambda token: self._value(token[0]), text))

    def comparable(self, data: Any) -> Any:
        """Normalised data as it is compared. A file from another day may spell out a date that is today's now."""
        self._follow_zones()

        def dated(_key: str | None, text: str) -> str:
            text = self._with_present(self._iso_time.sub("{{now}}", text))
            return alike(with_date_tokens(self._iso_day.sub("{{today}}", text), self._days))

        return map_texts(self.portable(data), dated)

    def portable(self, data: Any) -> Any:
        """Normalised data, with paths as every system spells them."""
        folders = self._windows_folders
        return map_texts(data, lambda _key, text: with_slashes(text, folders)) if folders else data

    def token(self, name: str, value: str) -> str:
        """The numbered token for a value."""
        if (name, value) not in self._tokens:
            self._counts[name] += 1
            while (token := f"{{{{{name}:{self._counts[name]}}}}}") in self._taken:
                self._counts[name] += 1
            self._bind(token, name, value)
        return self._tokens[name, value]

    def _bind(self, token: str, name: str, value: str) -> None:
        self._tokens[name, value], self._values[token] = token, value
        self._taken.add(token)

    def _value(self, token: str) -> str:
        numbered = NUMBERED_TOKEN.fullmatch(token)
        if numbered and token not in self._values and (value := invent(numbered[1])):
            self._bind(token, numbered[1], value)
        return self._fixed.get(token) or self._values.get(token, token)

    def _normalised(self, key: str | None, text: str) -> str:
        if (key == "id" or key in _CALL_KEYS) and ("call", text) in self._tokens:
            return self._tokens["call", text]
        if text not in self._done:  # each request of a conversation repeats all before it
            self._done[text] = self._with_tokens(text)
        return self._done[text]

    def _with_tokens(self, text: str) -> str:
        before = None
        while text != before:  # a new token makes a new edge, at which a pattern may match
            before = text
            for finder in (finder for finder in self._finders if finder.literal in before):
                parts = self._token.split(text)
                parts[::2] = [self._replaced(finder, part) for part in parts[::2]]
                text = "".join(parts)
            text = with_date_tokens(self._with_present(text), self._days)
        return text

    def _with_present(self, text: str) -> str:
        for written in present_times(text, self._now):
            text = text.replace(written, "{{now}}")
        return text

    def _replaced(self, finder: _Finder, text: str) -> str:
        def swap(match: Any) -> str:
            group = min(match.re.groups, 1)
            if not (value := match[group]):
                return str(match[0])
            token = self.token(finder.name, value) if finder.numbered else "{{" + finder.name + "}}"
            self._values[token] = value
            return text[match.start() : match.start(group)] + token + text[match.end(group) : match.end()]

        seconds = limits.PATTERN_SECONDS * (1 + len(text) / 100_000)
        try:
            return str(compile_pattern(finder.pattern).sub(swap, text, timeout=seconds))
        except TimeoutError:
            raise Failure(f"the pattern `{finder.pattern}` took more than {seconds:.0f}s; simplify it") from None


def invent(name: str) -> str | None:
    """A new value for a kind of token, if any value of the right shape will do."""
    return _INVENTED[name]() if name in _INVENTED else None


def _fields(today: date) -> dict[str, str]:
    return {"today": str(today), **{f"today|{name}": value for name, value in fields_of(today).items()}}


def _user() -> dict[str, str]:
    with contextlib.suppress(KeyError, OSError):  # a container's user may have no name
        return {"user": getpass.getuser()}
    return {}


def _is_location(value: str) -> bool:
    return "/" in value or "\\" in value or value.startswith("-") or "%2F" in value


def _spellings(known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each value, and the other ways in which programs write a path. Agents name their folders by `slug`."""
    for name, value in known.items():
        yield name, value
        if "/" in value or "\\" in value:
            others = {
                "json": json.dumps(value)[1:-1],
                "posix": value.replace("\\", "/"),
                "url": quote(value, safe="/:"),
                "query": quote(value, safe=""),
                "slug": re.sub("[^A-Za-z0-9]", "-", value),
            }
            yield from ((f"{name}|{way}", other) for way, other in others.items() if other != value)


def _whole(name: str, value: str) -> str:
    if _is_location(value):
        return re.escape(value) + ("(?![0-9])" if value[-1].isdigit() else "")
    if name == "user" and _WORDS.fullmatch(value):
        return rf"(?<=[/\\](?:home|Users)[/\\]){re.escape(value)}(?![^\W_])"
    return rf"(?<![^\W_]){re.escape(value)}(?![^\W_])"


def keyed_texts(data: Any, key: str | None = None) -> Iterator[tuple[str | None, str]]:
    if isinstance(data, str):
        yield key, data
    elif isinstance(data, dict):
        for name, item in data.items():
            yield from keyed_texts(name)
            yield from keyed_texts(item, name)
    elif isinstance(data, list | tuple):
        for item in data:
            yield from keyed_texts(item)


def map_texts(data: Any, change: Callable[[str | None, str], str], key: str | None = None) -> Any:
    """A copy of JSON-like data with `change(key, text)` for each text, keys included."""
    if isinstance(data, str):
        return change(key, data)
    if isinstance(data, dict):
        changed: dict[Any, Any] = {}
        for name, item in data.items():
            new_name = map_texts(name, change)
            # Two keys may share an unnumbered token, and neither entry may be lost.
            changed[name if new_name in changed else new_name] = map_texts(item, change, name)
        return changed
    if isinstance(data, list | tuple):
        return [map_texts(item, change) for item in data]
    return data
