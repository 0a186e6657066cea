"""Lets Playwright's locators find text by way of the slots of web components."""

import json
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from e2eplan.apps.core.scripts import linked

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

_ENGINE = "e2e-slots"


async def teach_slots(context: "BrowserContext") -> None:
    # `selectors.register` takes a name only once, and leaves out the context of an app that is attached to later.
    engine: Any = {"name": _ENGINE, "source": linked("engine", "apps/browser/slots"), "contentScript": True}
    await context._impl_obj._channel.registerSelectorEngine(selectorEngine=engine)


def through_slots(**order: Any) -> str:
    """The selector for an order that `slots.cjs` takes."""
    return f"{_ENGINE}={quote(json.dumps(order), safe='')}"
