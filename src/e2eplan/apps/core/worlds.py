"""One JavaScript world of an app, as the DevTools protocol reaches it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from e2eplan.base.errors import Failure

Send = Callable[[str, dict[str, Any]], Awaitable[Any]]


@dataclass(frozen=True, eq=False)
class World:
    name: str  # such as "the page"
    send: Send
    context: str | None = None  # None is the target's own

    async def evaluate(self, expression: str) -> Any:
        """The value, or None if the world has gone."""
        where = {"uniqueContextId": self.context} if self.context else {}
        with suppress(Failure):
            order = {"expression": expression, "returnByValue": True, "awaitPromise": True, **where}
            if "exceptionDetails" not in (reply := await self.send("Runtime.evaluate", order)):
                return reply["result"].get("value")  # a process that is ending throws at whatever it is asked
        return None
