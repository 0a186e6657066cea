"""The `web` app as a plan writes it, and the keys of every app that has windows."""

import re
import zoneinfo
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import PlainValidator, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator

from e2eplan.apps.core.registry import app
from e2eplan.apps.core.spec import AppSpec
from e2eplan.base.errors import unknown
from e2eplan.base.source import as_text
from e2eplan.base.spec import PlanPath, Text
from e2eplan.language.patterns import checked_by


def _check_zone(name: str) -> None:
    """An unknown `TZ` would silently mean UTC."""
    known = zoneinfo.available_timezones()
    if known and name not in known:  # a system may have no list
        raise ValueError(unknown("time zone", name, sorted(known), listed=3))


def check_locale(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z\d]{1,8})*", name):
        raise ValueError(f"`{name}` is no language tag; write it like `de` or `zh-CN`")


def _moment(value: Any) -> datetime:
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(as_text(value).strip().upper())).tzinfo:
            return moment
    examples = "2031-03-01T09:00:00Z or 2031-03-01T09:00+02:00"
    raise ValueError(f"`{as_text(value)}` is no date and time with an offset from UTC; write it as in {examples}")


Moment = Annotated[datetime, PlainValidator(_moment), WithJsonSchema({"title": "time", "type": "string"})]


class WindowSpec(AppSpec):
    takes = frozenset({"app", "display", "window"})
    when_late = "showed no window"

    color_scheme: Literal["light", "dark"] | None = None
    """The colour scheme that the system prefers."""
    locale: Text | None = None
    """The system's language and formats, such as `zh-CN`."""
    timezone: Annotated[Text, checked_by(_check_zone)] | None = None
    """The system's time zone, such as `Asia/Tokyo`."""
    clock: Moment | None = None
    """The time at which the app's clock starts, such as `2031-03-01T09:00:00Z`. It runs on, and `advance` moves it."""
    animations: Literal["real", "fast"] = "real"
    """With `fast`, short transitions and animations end at once, and still fire their events."""

    @property
    def own_zone(self) -> str | None:
        return self.timezone


def _url_or_folder(value: Any, as_path: ValidatorFunctionWrapHandler) -> Any:
    return str(value) if isinstance(value, str) and "://" in value else as_path(value)


@app
class WebSpec(WindowSpec):
    """A web app, in Chromium."""

    kind = "web"
    lacks = frozenset({"menu", "shortcut", "tray", "trays", "launch"})
    runs_as = "e2eplan.apps.browser.web:WebApp"
    has_source = True

    web: Annotated[PlanPath, WrapValidator(_url_or_folder)]
    """A URL, or a folder or page to serve."""
    viewport: tuple[int, int] | None = None
    """The page's width and height."""
    device: Text | None = None
    """A device that Playwright knows, such as `Pixel 7`."""

    @classmethod
    def entry_in(cls, place: Path) -> Path:
        return place / "index.html" if (place / "index.html").is_file() else place
