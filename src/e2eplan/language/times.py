"""What time it is for the programs of a session, which may have time zones and clocks of their own.

A `TZ` that spells out its own rules, such as `CET-1CEST`, is read without its summer time.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

TIME_OF_DAY = r"[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?"  # as it follows an ISO date

_ISO_TIME = re.compile(r"(?<![0-9])\d{4}-\d\d-\d\d" + TIME_OF_DAY)
_POSIX_ZONE = re.compile(r"(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\d\d?)(?::(\d\d))?")
_NEAR = timedelta(hours=1)
_FURTHEST_ZONE = timedelta(hours=14)


@dataclass
class Times:
    zones: list[tzinfo] = field(default_factory=list)  # the apps' come first
    clocks: list[Callable[[], tuple[datetime, datetime]]] = field(default_factory=list)  # each one's start and present

    def add_zone(self, name: str | None, *, of_app: bool = False) -> None:
        """`name` is a value of `TZ`."""
        if name is None or (name == os.environ.get("TZ") and not of_app):
            return
        if (zone := _zone(name)) not in self.zones or of_app:
            self.zones.insert(0 if of_app else len(self.zones), zone)

    def days(self, now: datetime) -> tuple[date, ...]:
        """Each date that is today for someone. The first is the one to tell the app."""
        return tuple(dict.fromkeys(now.astimezone(zone).date() for zone in (*self.zones, None, UTC)))

    def without_clock_times(self, text: str) -> str:
        """A `clock` fixes the date, but runs on, so that its time differs from run to run."""
        for start, present in (clock() for clock in self.clocks):
            for found in _times_between(text, start, present, zoneless=True):
                text = text.replace(found, "{{now}}")
        return text


def present_times(text: str, now: datetime) -> list[str]:
    """The times whose own offset shows them to be the present, on whichever date."""
    return _times_between(text, now, now, zoneless=False)


def _times_between(text: str, first: datetime, last: datetime, *, zoneless: bool) -> list[str]:
    found = []
    for written in _ISO_TIME.findall(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(written)
            margin = _NEAR if moment.tzinfo else _NEAR + _FURTHEST_ZONE
            in_a_zone = moment.replace(tzinfo=moment.tzinfo or UTC)
            if (moment.tzinfo or zoneless) and first - margin <= in_a_zone <= last + margin:
                found.append(written)
    return sorted(found, key=len, reverse=True)  # one may be the start of another


def _zone(name: str) -> tzinfo:
    """As the C library does, takes a name that means nothing for UTC."""
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name.removeprefix(":"))
    if (posix := _POSIX_ZONE.match(name)) and int(posix[2]) < 23:
        west = timedelta(hours=int(posix[2]), minutes=int(posix[3] or 0) % 60)
        return timezone(west if posix[1] == "-" else -west)
    return UTC
