"""The errors of service workers and shared workers, of which Playwright does not tell."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from e2eplan.apps.core.inspector import Inspector
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_KINDS = {"service_worker": "a service worker", "shared_worker": "a shared worker"}
_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


def _text(thrown: dict[str, Any]) -> str:
    error = thrown.get("exception", {})
    text = str(error.get("description") or error.get("value") or thrown["text"].removeprefix("Uncaught "))
    place = f"{thrown.get('url')}:{thrown['lineNumber'] + 1}:{thrown['columnNumber'] + 1}"
    return text if "\n    at " in text or "url" not in thrown else f"{text}\n    at {place}"


async def hear_workers(browser_address: str, thrown: Callable[[str, str], None]) -> None:
    """Calls `thrown` with the kind of worker and the error, for as long as the browser lasts."""
    browser, tasks = await Inspector.connect(browser_address), BackgroundTasks()
    kinds: dict[str | None, str] = {}

    async def tell(session: str, method: str) -> None:
        with suppress(Failure):  # it has ended
            await browser.send_in(session, method, {})

    def hear(method: str, event: dict[str, Any], session: str | None) -> None:
        if method == "Target.attachedToTarget":
            if not event["targetInfo"]["url"].startswith("chrome"):  # an extension's is not the app's
                kinds[event["sessionId"]] = _KINDS[event["targetInfo"]["type"]]
                tasks.start(tell(event["sessionId"], "Runtime.enable"))
            tasks.start(tell(event["sessionId"], "Runtime.runIfWaitingForDebugger"))
        elif method == "Inspector.targetReloadedAfterCrash" and session:  # it had been idle, and starts again
            tasks.start(tell(session, "Runtime.runIfWaitingForDebugger"))
        elif method == "Runtime.exceptionThrown":
            thrown(kinds[session], _text(event["exceptionDetails"]))

    browser.hears_all = hear
    await browser.send("Target.setAutoAttach", **_ATTACH, filter=[{"type": kind} for kind in _KINDS])
