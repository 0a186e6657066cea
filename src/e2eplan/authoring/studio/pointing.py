"""Answers what the person points at or types as a target, in the form that the page shows."""

from typing import Any

from e2eplan.authoring.recording.claims import Offer, about_element, about_traffic
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.targets.picking import BOXES, box_at, boxes_of, pick
from e2eplan.authoring.recording.yaml_text import dump, one_line, read_value
from e2eplan.authoring.studio.feed import Event
from e2eplan.authoring.studio.messages import FindTarget, PointAt
from e2eplan.authoring.studio.screens import Screens
from e2eplan.authoring.studio.vocabulary import takes_target
from e2eplan.base.errors import UsageError
from e2eplan.session.context import RunContext
from e2eplan.steps.core.step import kind_of_step
from e2eplan.steps.engine.wording import check_in_words, in_words


def turned_to(context: RunContext, app: str | None) -> RunContext:
    return context.on_app(app, None) if app else context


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


async def pointed_at(request: PointAt, context: RunContext, screens: Screens) -> Any:
    page, app = screens.find(request.window)
    context, point = turned_to(context, app), (page, request.x, request.y)
    if request.purpose == "hover":
        return await box_at(*point)
    if request.purpose == "claim":
        return _offered(await about_element(context, *point))
    if (picked := await pick(context, *point)) is None:
        raise UsageError("there is no element at that point")
    return {"targets": [one_line(target) for target in (picked.target, *picked.others)], "app": app}


def about_event(event: Event | None, context: RunContext, entries: list[Entry]) -> list[dict[str, Any]]:
    if event is None or not event[1].startswith("fixtures/"):
        raise UsageError("that entry is no longer at hand")
    fixture = event[1].removeprefix("fixtures/").removesuffix(".jsonl")
    return _offered(about_traffic(context, fixture, event[2], entries))


async def found_by(request: FindTarget, context: RunContext, screens: Screens) -> dict[str, Any] | None:
    """None for a step that has no target."""
    target, app = read_value(request.text), request.app
    if request.in_step:
        kind = kind_of_step(target) if isinstance(target, dict) else None
        if not (kind and target[kind.verb] and takes_target(kind)):
            return None
        target, app = target[kind.verb], str(target.get("app") or "")
    found = await boxes_of(turned_to(context, app), target)
    return {
        "count": len(found),
        "maybe_more": len(found) == BOXES,
        "boxes": [[screens.number_of(page), *box] for page, box in found],
    }
