"""The keys of an app that stand in for the user's settings of the system."""

import re
import zoneinfo
from typing import Annotated, Literal

from e2eplan.apps.spec import AppSpec
from e2eplan.base.errors import unknown
from e2eplan.base.spec import Text
from e2eplan.language.patterns import checked_by


def _check_zone(name: str) -> None:
    """An unknown `TZ` would silently mean UTC."""
    known = zoneinfo.available_timezones()
    if known and name not in known:  # a system may have no list
        raise ValueError(unknown("time zone", name, sorted(known), listed=3))


def check_locale(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z\d]{1,8})*", name):
        raise ValueError(f"`{name}` is no language tag; write it like `de` or `zh-CN`")


class WindowSpec(AppSpec):
    takes = frozenset({"app", "window"})

    color_scheme: Literal["light", "dark"] | None = None
    """The colour scheme that the system prefers."""
    locale: Text | None = None
    """The system's language and formats, such as `zh-CN`."""
    timezone: Annotated[Text, checked_by(_check_zone)] | None = None
    """The system's time zone, such as `Asia/Tokyo`."""
