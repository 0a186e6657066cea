"""Answers what the person points at or types as a target, in the form that the page shows."""

from typing import Any, Literal

from e2eplan.authoring.recording.claims import Offer, about_element, about_traffic
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.live_case import LiveCase
from e2eplan.authoring.recording.targets.picking import BOXES, box_at, boxes_of, pick
from e2eplan.authoring.recording.written import in_app
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.authoring.studio.feed import Feed
from e2eplan.authoring.studio.screens import Screens
from e2eplan.authoring.studio.vocabulary import takes_target
from e2eplan.base.errors import UsageError
from e2eplan.base.yaml_writing import one_line
from e2eplan.steps.core.step import kind_of_step
from e2eplan.steps.engine.wording import check_in_words, in_words


def _offered(offers: list[Offer]) -> list[dict[str, Any]]:
    if not offers:
        raise UsageError("nothing can be claimed of that; type a claim with `that` and `expect` instead")
    return [
        {
            "that": it.that,
            "expect": dump(it.expect).rstrip("\n"),
            "checks": [*map(in_words, it.before), *map(check_in_words, it.expect)],
            "before": list(map(dump, it.before)),
            "left_out": it.left_out,
        }
        for it in offers
    ]


class AppPointer:
    def __init__(self, live: LiveCase, screens: Screens, feed: Feed, entries: list[Entry]) -> None:
        self._live, self._screens, self._feed, self._entries = live, screens, feed, entries

    async def at_point(self, window: int, x: float, y: float, purpose: Literal["hover", "pick", "claim"]) -> Any:
        context, page = self._screens.find(window)
        if purpose == "hover":
            return await box_at(context, page, x, y)
        if purpose == "claim":
            return _offered(await about_element(context, page, x, y))
        if not (targets := await pick(context, page, x, y)):
            raise UsageError("there is no element at that point")
        return {"targets": list(map(one_line, targets))} | in_app(context)

    def at_event(self, event: int) -> list[dict[str, Any]]:
        if (found := self._feed.event(event)) is None or not found[1].startswith("fixtures/"):
            raise UsageError("that entry is no longer at hand")
        fixture = found[1].removeprefix("fixtures/").removesuffix(".jsonl")
        return _offered(about_traffic(self._live.context, fixture, found[2], self._entries))

    async def found_by(self, text: str, app: str = "", in_step: bool = False) -> dict[str, Any] | None:
        """None for a step that has no target."""
        target = read_value(text)
        if in_step:
            kind = kind_of_step(target) if isinstance(target, dict) else None
            if not (kind and target[kind.verb] and takes_target(kind)):
                return None
            target, app = target[kind.verb], str(target.get("app") or "")
        found = await boxes_of(self._live.context_of(app), target)
        boxes = [[self._screens.number_of(page), *box] for page, box in found]
        return {"count": len(boxes), "maybe_more": len(boxes) == BOXES, "boxes": boxes}
