"""Puts a mutant into what Chromium loads. It changes responses for the whole browser, and so misses no page."""

import base64
import hashlib
import re
from contextlib import suppress
from typing import Any

from e2eplan.app_code.model import digest
from e2eplan.app_code.mutation import INLINE_SCRIPT, Mutation
from e2eplan.apps.core.inspector import Inspector
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks

_INTEGRITY = re.compile(r"""(<(?:script|link)\b[^>]*?)\sintegrity\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_OF_THE_OLD_BODY = ("content-length", "content-encoding")


def _hashes(text: str) -> list[str]:
    """As a content security policy names an inline script."""
    kinds = ("sha256", "sha384", "sha512")
    return [f"{kind}-{base64.b64encode(hashlib.new(kind, text.encode()).digest()).decode()}" for kind in kinds]


class _Rewriting:
    """Of one response."""

    def __init__(self, mutation: Mutation) -> None:
        self._mutation = mutation
        self._rehashed: dict[str, str] = {}

    def script(self, text: str) -> str:
        found = [target for target in self._mutation.among("page", "worker") if target.digest == digest(text)]
        for target in found:
            self._mutation.mark(target.script)
        return found[0].applied_to(text) if found else text

    def _inline(self, found: re.Match[str]) -> str:
        old = re.sub("\r\n?", "\n", found[2])  # as the parser of HTML does
        if (new := self.script(old)) == old:
            return found[0]
        self._rehashed |= zip(_hashes(old), _hashes(new), strict=True)
        return found[1] + new

    def page(self, html: str) -> str:
        return self.policy(_INTEGRITY.sub(r"\1", INLINE_SCRIPT.sub(self._inline, html)))

    def policy(self, text: str) -> str:
        for old, new in self._rehashed.items():
            text = text.replace(old, new)
        return text


async def _answer(browser: Inspector, mutation: Mutation, paused: dict[str, Any]) -> None:
    request, headers = paused["requestId"], paused.get("responseHeaders", [])
    is_page = paused["resourceType"] == "Document"
    kind = next((it["value"] for it in headers if it["name"].lower() == "content-type"), "html")
    # A download or a stream is left alone, as its body may never end.
    if paused.get("responseStatusCode") == 200 and ("html" in kind or not is_page):
        with suppress(Failure, UnicodeError):
            reply = await browser.send("Fetch.getResponseBody", requestId=request)
            old = base64.b64decode(reply["body"]).decode() if reply["base64Encoded"] else reply["body"]
            rewriting, text = _Rewriting(mutation), old.removeprefix("\ufeff")
            if (new := rewriting.page(text) if is_page else rewriting.script(text)) != text:
                kept = [it for it in headers if it["name"].lower() not in _OF_THE_OLD_BODY]
                await browser.send(
                    "Fetch.fulfillRequest",
                    requestId=request,
                    responseCode=200,
                    responseHeaders=[it | {"value": rewriting.policy(it["value"])} for it in kept],
                    body=base64.b64encode((old.removesuffix(text) + new).encode()).decode(),
                )
                return
    with suppress(Failure):
        await browser.send("Fetch.continueRequest", requestId=request)


async def in_pages(mutation: Mutation, browser_address: str) -> None:
    """Lasts as long as the browser."""
    browser = await Inspector.connect(browser_address)
    answering = BackgroundTasks()

    def paused(event: dict[str, Any]) -> None:
        answering.start(_answer(browser, mutation, event))

    browser.listeners["Fetch.requestPaused"] = paused
    names = {target.name for target in mutation.among("page", "worker") if target.name}
    patterns = [{"resourceType": "Document"}, *({"urlPattern": f"*{name}*"} for name in sorted(names))]
    await browser.send("Fetch.enable", patterns=[pattern | {"requestStage": "Response"} for pattern in patterns])
