"""Runs a plan's JavaScript, in a page or in the main process. Each function gives the reply of `evaluation.cjs`."""

import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Unreadable

if TYPE_CHECKING:
    from playwright.async_api import Frame, Locator, Page

    from e2eplan.apps.browser.pages import Pages

# The inspector's `require` lasts only until the first `await`, and the script must not interrupt the app's own code.
_MAIN_SCOPE = "const require = globalThis.require, electron = require('electron'); await new Promise(setImmediate);"
_NEXT_TASK = "(go) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = go; port2.postMessage(0); }"

_Send = Callable[[str, dict[str, Any]], Awaitable[Any]]


def _evaluate() -> str:
    return linked("evaluate", "apps/browser/evaluation")


async def in_page(pages: "Pages", page: "Page | Frame", source: str) -> Any:
    reply = await page.evaluate(_evaluate(), source)
    if "awaits" not in reply:
        return reply
    from playwright.async_api import Frame

    if isinstance(page, Frame):  # the console's way needs a DevTools session, which most frames lack
        return await page.evaluate(_evaluate(), f"(async () => {{{source}\n}})()")
    if (session := pages.get(page)) is None:
        raise Unreadable("the window closed")
    return await _as_in_a_console(session.send, source, main=False)


async def on_element(locator: "Locator", source: str) -> Any:
    function = linked("evaluateOn", "apps/browser/evaluation")
    if (reply := await locator.evaluate_all(function, source)) is None:
        raise Unreadable("the element was replaced")
    return reply


async def in_main(evaluate: Callable[[str], Awaitable[Any]], send: _Send, source: str) -> Any:
    reply = await evaluate(f"{_evaluate()}({json.dumps(source)}, (source) => eval(source), electron)")
    return await _as_in_a_console(send, source, main=True) if "awaits" in reply else reply


async def _as_in_a_console(send: _Send, source: str, *, main: bool) -> Any:
    """V8's REPL mode gives the value of statements that await. The blocks keep their names out of the app's scope."""
    from e2eplan.apps.core.inspector import result_of

    async def run(code: str) -> Any:
        # V8 may collect the script's promise between its end and the reply. In a task of its own, nothing runs between.
        pause = f"await new Promise({'setImmediate' if main else _NEXT_TASK})"
        block = f"{{{_MAIN_SCOPE * main} undefined; try {{{code}\n}} finally {{ {pause}; }}}}"
        options = {"replMode": True, "userGesture": True, "includeCommandLineAPI": main}
        return result_of(await send("Runtime.evaluate", {"expression": block, **options}))

    finish = await run(f"(value) => {_evaluate()}('', () => value{', electron' * main})")
    value = {key: it for key, it in (await run(source)).items() if key in ("value", "unserializableValue", "objectId")}
    call = {"functionDeclaration": "function (value) { return this(value); }", "arguments": [value]}
    reply = await send(
        "Runtime.callFunctionOn", {**call, "objectId": finish["objectId"], "awaitPromise": True, "returnByValue": True}
    )
    return result_of(reply)["value"]
