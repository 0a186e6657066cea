"""The list that an element is in, as a target that finds its items and no others."""

from typing import Any, NamedTuple

from e2eplan.authoring.recording.targets.naming import TEXT_KEYS, read_target, target_of
from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.authoring.recording.written import shortest, with_keys
from e2eplan.session.context import RunContext
from e2eplan.steps.targets.locators import locate

_LEVELS = 4  # between an element and its item
_COUNT_IF_SIBLINGS = (
    "(all, item) => (all.includes(item) && all.every((it) => it.parentNode === item.parentNode) ? all.length : 0)"
)


class Items(NamedTuple):
    target: Any
    kind: dict[str, Any]
    holder: Any  # the target of the list
    found: int


def _kinds(item: Any) -> list[dict[str, Any]]:
    """The last leaves out the items of lists within the list."""
    *marks, tag = item["selectors"]
    named = [{key: item[key]} for key in ("testid", "role") if item[key]]
    named += [{"css": mark} for mark in marks[:1]]
    return [*named, {"css": f":scope > {marks[0] if marks and not item['role'] else tag}"}] if named else []


async def _items_like(context: RunContext, item: Spot, clues: Any) -> Items | None:
    parent = await item.parent()
    if not parent or (holder := await target_of(context, parent, without=TEXT_KEYS)) is None:
        return None
    scope = with_keys(holder)
    window = {"window": scope.pop("window")} if "window" in scope else {}
    alone = None
    for kind in _kinds(clues):
        target = shortest(kind | {"in": scope} | window)
        locator = (await locate(read_target(target, context).seen(), context)).locator
        if (found := await locator.evaluate_all(_COUNT_IF_SIBLINGS, item.element)) > 1:
            return Items(target, kind, holder, found)
        if found and not alone:  # the name may be this item's own, so the others are tried
            alone = Items(target, kind, holder, found)
    return alone


async def items_around(context: RunContext, spot: Spot, clues: Any) -> Items | None:
    """A list item or a row comes before what merely has a neighbour like it, such as a cell."""
    levels = list(enumerate([clues, *clues["around"][:_LEVELS]]))
    for level, its in sorted(levels, key=lambda it: it[1]["role"] not in ("listitem", "row")):
        if its["repeats"] and (item := await spot.parent(level)) and (items := await _items_like(context, item, its)):
            return items
    return None
