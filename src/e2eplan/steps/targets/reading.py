"""Reads the elements that a target finds, as a person sees them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core.scripts import called, linked
from e2eplan.base.errors import Ambiguous, Failure, NotYet, Unreadable
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_bad_selector, is_page_gone, playwright_message
from e2eplan.steps.targets.hints import closest
from e2eplan.steps.targets.locators import Found, locate
from e2eplan.steps.targets.selectors import invalid_selector, validity_check
from e2eplan.steps.targets.target import Target

if TYPE_CHECKING:
    from playwright.async_api import Page

    from e2eplan.apps.browser.windows import Sight

READERS = ("steps/targets/read", "steps/targets/controls")
_OF_TEXTS = ("words", "legible", "whole")
_WEBVIEW = """below(document).find((it) => {
  try { return it.localName === 'webview' && it.getWebContentsId() === id; } catch {}
})"""
BY_SIGHT = ("invisible", "presented", "showing", "reach")  # the readings that say why an element cannot be seen
_LOADING = "document.readyState === 'loading'"


async def _read(found: Found, target: Target, reading: str, context: StepContext, given: Any = None) -> list[Any]:
    app = context.window_app
    read = f"(element) => read{reading.title()}(element, given)"
    read_all = f"{'inSeenOrder(all)' if reading in _OF_TEXTS else 'all'}.map({read})"
    if target.is_only_test_ids:
        # Nearly all targets are test ids. Read directly, they cost one message and no snapshots for the trace.
        source = f"(given, ...order) => {_LOADING} ? null : ((all) => {read_all})(findByTestIds(...order) ?? [])"
        function, order = linked(source, "steps/targets/find", *READERS), target.for_page_script()
        facts = await app.pages.call_directly(found.page, function, given, order, app.spec.testid_attribute)
        if facts is not None:
            return list(facts)
    elif reading == "reach" and found.page not in app.pages.large and (order := target.for_page_script()):
        # The action itself goes through Playwright, which also has the last word unless we find exactly one.
        source = f"(given, ...order) => {{ try {{ return find(...order).map({read}); }} catch {{ return []; }} }}"
        function = linked(source, "steps/targets/find", *READERS)
        facts = await app.pages.call_directly(found.page, function, given, order, app.spec.testid_attribute)
        if facts and len(facts) == 1:
            return list(facts)
    if not (facts := await found.locator.evaluate_all(linked(f"(all, given) => {read_all}", *READERS), given)):
        await _demand_searched(found.page, target, context)
    return list(facts)


async def _demand_searched(page: "Page", target: Target, context: StepContext) -> None:
    """Finding nothing means something only if a valid selector was tried on a whole document."""
    app = context.window_app
    if target.css and await app.pages.read_directly(page, validity_check(target.css)) is False:
        raise Failure(invalid_selector(target.css))
    if not (frame := target.its_frame):
        if await app.pages.read_directly(page, _LOADING) is not False:
            raise Unreadable("the page is still loading")
    elif await (holder := (await locate(frame, context)).locator).count():
        states = await holder.content_frame.locator(":root").evaluate_all(f"(roots) => roots.map(() => {_LOADING})")
        if states != [False]:
            raise Unreadable(f"the frame {frame} is still loading")


async def sight_around(target: Target, context: StepContext, by: str = "invisible") -> "Sight":
    """What a person sees of the page or frame that holds the target, which cannot tell that itself.

    `by` is the reading that judges an `<iframe>` or a `<webview>`: `invisible`, `showing` or `reach`.
    """
    if not (frame := target.its_frame):
        return await _sight_of_page(await context.window_app.page(target.its_window), context, by)
    sight, holder = await sight_around(frame, context, by), await locate(frame, context)
    if sight.unseen or not (facts := await _read(holder, frame, by, context, _given(by, sight))):
        return sight
    box = (sight.views and await holder.locator.first.bounding_box()) or {"x": 0, "y": 0}
    views = (await _sight_of_page(holder.page, context, by)).views if sight.views else ()
    shift = {"left": box["x"], "right": box["x"], "top": box["y"], "bottom": box["y"]}  # from the window's corner
    shifted = [view | {side: view[side] - far for side, far in shift.items()} for view in views]
    return sight._replace(unseen=_inside("frame", facts[0]), views=shifted, drags=False)


async def _sight_of_page(page: "Page", context: StepContext, by: str) -> "Sight":
    app = context.window_app
    sight = await app.windows.sight_of(page)
    if sight.unseen or not (host := sight.host and app.windows.page_with(sight.host)):
        return sight
    outer = await _sight_of_page(host, context, by)
    read = linked(f"(id, given) => [read{by.title()}({_WEBVIEW}, given)]", *READERS, "apps/browser/dom")
    if not (facts := await app.pages.read_directly(host, called(read, app.windows.id_of(page), _given(by, outer)))):
        raise Unreadable("the webview is opening or closing")
    return sight._replace(unseen=_inside("webview", facts[0]))


def _given(reading: str, sight: "Sight") -> Any:
    return {"by": "keys", "views": sight.views} if reading == "reach" else sight.views


def _inside(holder: str, fact: Any) -> str:
    why = fact["why"] if isinstance(fact, dict) else fact
    return f"in a {holder} that is {why}" if why else ""


async def _read_as_seen(found: Found, target: Target, reading: str, context: StepContext, way: Any) -> list[Any]:
    """Joins what the page knows of its elements with what is known of the page itself."""
    is_about_sight = reading in BY_SIGHT
    if not is_about_sight and target.visibility is None and reading != "sketch":
        return await _read(found, target, reading, context)
    sight = await sight_around(target, context, reading if reading in ("showing", "reach") else "invisible")
    if not sight.unseen:
        given = way | {"views": sight.views, "drags": sight.drags} if reading == "reach" else sight.views
        return await _read(found, target, reading, context, given)
    if target.visibility:
        return []
    wider = target.model_copy(update={"visible": None})  # all are hidden here
    wider._implied = None
    facts = await _read(await locate(wider, context), wider, "count" if is_about_sight else reading, context)
    if reading == "sketch":
        return [f"{fact} ({sight.unseen})" for fact in facts]
    fact = {"reach": {"why": sight.unseen}, "presented": [sight.unseen, ""]}.get(reading, sight.unseen)
    return [fact] * len(facts) if is_about_sight else facts


async def read_elements(target: Target, reading: str, context: StepContext) -> list[Any]:
    """One fact about each element that the target finds. What it is `in`, and its `frame`, must exist."""
    return (await _read_all(target, reading, context))[1]


async def _read_all(target: Target, reading: str, context: StepContext, **way: Any) -> tuple[Found, list[Any]]:
    try:
        found = await locate(target, context)
        facts = await _read_as_seen(found, target, reading, context, way)
    except Exception as error:
        if is_bad_selector(error):
            raise Failure(f"{target} cannot be searched for: {playwright_message(error)}") from None
        raise
    if facts:
        context.case.seen_targets.add(str(target))
    if target.has_not:
        note_absent(target.has_not, context)
    for outer in () if facts else _holders(target):
        if not await read_elements(outer, "count", context):
            raise not_one(outer, 0, context)
    return found, facts


def _holders(target: Target) -> Iterator[Target]:
    for outer in filter(None, (target.in_, target.frame and target.its_frame)):
        yield outer.or_in(target.its_window)
    for source in target.sources:
        yield from _holders(source)


def note_absent(target: Target, context: StepContext) -> None:
    """For `e2e prove`: the plan wants it gone, which also holds if its test id is misspelt."""
    context.case.absent_targets.add(str(target))
    for part in filter(None, (target, target.has_, *target.sources)):
        if part.testid and part.testid.equals:
            context.case.absent_targets.add(part.testid.equals)


async def read_one(target: Target, reading: str, context: StepContext, **way: Any) -> tuple[Found, Any]:
    """The one element that the target finds, and a fact about it."""
    try:
        found, facts = await _read_all(target, reading, context, **way)
    except Exception as error:
        if not is_page_gone(error):
            raise
        raise NotYet("the window closed or navigated") from None
    if len(facts) != 1:
        raise not_one(target, len(facts), context)
    return found, facts[0]


async def locate_one(target: Target, context: StepContext) -> Found:
    return (await read_one(target, "count", context))[0]


async def locate_visible(target: Target, context: StepContext) -> Found:
    found, why = await read_one(target, "count" if target.is_page else "invisible", context)
    if why := (await sight_around(target, context)).unseen if target.is_page else why:
        raise NotYet(f"{'the page' if target.is_window else target} is not visible: it is {why}")
    return found


def not_one(target: Target, count: int, context: StepContext) -> NotYet:
    async def list_them() -> list[str]:
        return [*(await read_elements(target, "sketch", context))[:10], "choose one with `in`, `has_text` or `nth`"]

    kind = Ambiguous if count else NotYet
    failure = kind(f"{f'{count} elements match' if count else 'nothing matches'} {target}")
    failure.explain = list_them if count else lambda: closest(target, context, read_elements)
    return failure
