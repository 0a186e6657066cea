"""Follows where a page shows secrets while it is pictured: by a look before, a look after, and a script in between."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from typing import Any, NamedTuple, Self

from e2eplan.apps.browser.listening.page_link import page_address
from e2eplan.apps.browser.listening.spare_links import borrow, give_back
from e2eplan.apps.browser.pictures.secret_places import WHOLE, Document, FrameElement, Region
from e2eplan.apps.core.inspector import result_of
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Failure
from e2eplan.base.tasks import BackgroundTasks
from e2eplan.evidence.redact import Redactor

_FRAME_SECONDS = 1.0  # for a frame in another process, which may be frozen while its page is not
_REDRAWN = "new Promise((done) => { requestAnimationFrame(() => requestAnimationFrame(done)); setTimeout(done, 100); })"
_CLOSING = BackgroundTasks()


class Seen(NamedTuple):
    boxes: set[Region]
    is_exact: bool  # or else something moved, and the boxes take in all that it may have passed over


UNKNOWN = Seen({WHOLE}, is_exact=False)


class SecretWatch:
    """Of one process's part of a page. Its methods raise Failure if that navigates, closes or crashes."""

    def __init__(self, address: str, redactor: Redactor, ending: AsyncExitStack, *, canvases: bool) -> None:
        self._address, self._redactor, self._ending, self._canvases = address, redactor, ending, canvases
        self._scripts: dict[str, str] = {}  # by frame, the function that ends its script
        self._others: dict[int, list[SecretWatch]] = {}  # by element, what may be in a frame of another process
        self._snapshot: Any = None
        self._before: dict[str, Document] = {}

    async def begin(self, *, is_a_frame: bool = False) -> Self:
        self._link = await borrow(self._address)
        self._ending.callback(self._close)
        await asyncio.gather(*map(self._start_script, _ids((await self._link.send("Page.getFrameTree"))["frameTree"])))
        self._before = await self._look()
        frames = [frame for document in self._before.values() for frame in document.frames if not frame.document]
        await asyncio.gather(*map(self._enter, frames))
        if is_a_frame:  # its page is pictured with what it drew last
            await self._link.send("Runtime.evaluate", expression=_REDRAWN, contextId=self._world, awaitPromise=True)
        return self

    async def _start_script(self, frame: str) -> None:
        world = (await self._link.send("Page.createIsolatedWorld", frameId=frame, worldName="e2e"))[
            "executionContextId"
        ]
        self._world = world
        watch = linked("watchStirring()", "apps/browser/pictures/stirred")
        reply = await self._link.send("Runtime.evaluate", expression=watch, contextId=world)
        self._scripts[frame] = result_of(reply)["objectId"]

    async def _look(self) -> dict[str, Document]:
        snapshot = await self._link.send("DOMSnapshot.captureSnapshot", computedStyles=[])
        if snapshot != self._snapshot:
            self._snapshot, self._documents = snapshot, {each.id: each for each in Document.all_in(snapshot)}
        return self._documents

    async def _enter(self, frame: FrameElement) -> None:
        with suppress(Failure, TimeoutError):
            async with asyncio.timeout(_FRAME_SECONDS):
                own = (await self._link.send("DOM.describeNode", backendNodeId=frame.node))["node"].get("frameId")
                targets = (await self._link.send("Target.getTargets"))["targetInfos"]
                # Nothing says which <webview> has which guest, so each is taken to show what any of them does.
                guests = [target["targetId"] for target in targets if target["type"] == "webview"]
                ids = [own] if any(target["targetId"] == own for target in targets) else guests
                if not own or (ids and not frame.is_plugin):
                    self._others[frame.node] = [await self._other(each).begin(is_a_frame=True) for each in ids if own]

    def _other(self, target: str) -> "SecretWatch":
        address = page_address(self._address, target)
        return SecretWatch(address, self._redactor, self._ending, canvases=self._canvases)

    async def _end_script(self, frame: str) -> Any:
        call = {"objectId": self._scripts.pop(frame), "functionDeclaration": "function () { return this(); }"}
        return result_of(await self._link.send("Runtime.callFunctionOn", returnByValue=True, **call))["value"]

    def _close(self) -> None:
        """Ends the scripts of a watch that was given up, without waiting for a page that may be frozen."""

        async def close() -> None:
            ended = asyncio.gather(*map(self._end_script, list(self._scripts)), return_exceptions=True)
            try:
                await asyncio.wait([ended], timeout=_FRAME_SECONDS)
            finally:
                give_back(self._link, self._address)

        _CLOSING.start(close())

    async def end(self) -> Seen:
        self._after = await self._look()
        self._stirred = {frame: await self._end_script(frame) for frame in list(self._scripts)}
        return await self._seen_in(next(iter(self._after)))

    async def _seen_in(self, frame_id: str) -> Seen:
        if not (frame_id in self._before and frame_id in self._after and frame_id in self._stirred):
            return UNKNOWN
        looks, stirred = (self._before[frame_id], self._after[frame_id]), self._stirred[frame_id]
        inner: dict[int, Seen] = {}
        for frame in (frame for look in looks for frame in look.frames):
            if frame.node not in inner:
                inner[frame.node] = await self._seen_through(frame, looks[1])
        before = self._boxes(looks[0], inner)
        after = before if looks[1] is looks[0] else self._boxes(looks[1], inner)
        passing = {
            Region(*stirred["texts"][at][1]) for at in self._redactor.showing([it[0] for it in stirred["texts"]])
        }
        passing = {box for box in passing if not any(known.holds(box) for known in before)}
        moved = {Region.around(before ^ after)} if before - after and after - before else set()
        boxes = {box.grown(*stirred["drift"]) for box in before | after | passing | moved}
        if boxes and (stirred["magnified"] or looks[0].size != looks[1].size):
            return UNKNOWN
        return Seen(boxes, boxes == before == after and all(seen.is_exact for seen in inner.values()))

    def _boxes(self, look: Document, inner: dict[int, Seen]) -> set[Region]:
        framed = {box.placed_in(frame.box) for frame in look.frames for box in inner[frame.node].boxes}
        return look.secrets(self._redactor) | framed | (look.canvases() if self._canvases else set())

    async def _seen_through(self, frame: FrameElement, outer: Document) -> Seen:
        """What the frame shows, in fractions of its element, whose border and padding may be on any side."""
        parts: list[tuple[Seen, list[float]]] = []
        try:
            if frame.document:
                parts = [(await self._seen_in(frame.document), self._after[frame.document].size)]
            for other in () if frame.document else self._others[frame.node]:
                parts.append((await asyncio.wait_for(other.end(), _FRAME_SECONDS), other.size))
        except (Failure, TimeoutError, KeyError):
            return UNKNOWN
        own = [(frame.box[2 + axis] - frame.box[axis]) * outer.size[axis] for axis in (0, 1)]
        boxes = {
            box.grown(*(abs(1 - size[axis] / own[axis]) for axis in (0, 1)))
            for seen, size in parts
            for box in seen.boxes
            if box.right > 0 and box.bottom > 0 and box.left < 1 and box.top < 1
        }
        return Seen(boxes, all(seen.is_exact for seen, _ in parts))

    @property
    def size(self) -> list[float]:
        return next(iter(self._before.values())).size


def _ids(tree: dict[str, Any]) -> Iterator[str]:
    yield tree["frame"]["id"]
    for child in tree.get("childFrames", ()):
        yield from _ids(child)
