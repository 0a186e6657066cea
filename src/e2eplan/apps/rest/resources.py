"""The scripts, styles and frames that pages are loading, as for an `import()`. A page cannot see those itself."""

import time
from typing import TYPE_CHECKING

from e2eplan.apps.core.work import Ledger, Span

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Request

_KINDS = ("document", "script", "stylesheet", "image")


def follow_resources(context: "BrowserContext", ledger: Ledger) -> None:
    loading: dict[Request, Span] = {}

    def began(request: "Request") -> None:
        if request.resource_type in _KINDS and not request.url.startswith(("data:", "devtools:")):
            loading[request] = ledger.begin("resource", request.url[:300].partition("?")[0])

    def ended(request: "Request") -> None:
        if span := loading.pop(request, None):
            span.ended = time.monotonic()

    context.on("request", began)
    context.on("requestfinished", ended)
    context.on("requestfailed", ended)
