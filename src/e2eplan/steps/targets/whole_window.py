"""All that a person sees in a window. An element is absent only if the page shows something, and no frame has it."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any

from e2eplan.apps.core.scripts import linked
from e2eplan.apps.core.spec import TextMatch, WindowMatch
from e2eplan.base.errors import Ambiguous, NotYet, Unreadable
from e2eplan.base.readings import Gap, Reading, WiderView, gathered
from e2eplan.language.slips import Slips
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe
from e2eplan.steps.targets.locators import locate, may_be_in_a_frame
from e2eplan.steps.targets.near_misses import near_misses
from e2eplan.steps.targets.target import WHOLE_PAGE, Target

_SCRIPT = "steps/targets/whole-window"
_LISTS = "steps/targets/virtual-lists"
_ANSWER_SECONDS = 4.0
_CURE = "`in` keeps a target to one part of the page"
_WORDS = ("name", "text", "has_text", "has_not_text", "has_", "has_not", "checked")


async def unless_blank(probe: Probe, reading: Reading, window: WindowMatch | None, context: StepContext) -> Reading:
    app, function = context.window_app, linked("whyNoAnswer", _SCRIPT)
    page, attribute = await app.page(window), app.spec.testid_attribute
    if (why := await app.pages.call_directly(page, function, attribute)) is None:
        why = await page.evaluate(function, attribute)
    if why and probe.save and not probe.given:
        raise Unreadable(why)
    return reading.lacking(Gap(why, "no answer")) if why else reading


async def in_the_whole_window(probe: Probe, reading: Reading, context: StepContext, *, reads_text: bool) -> Reading:
    """With `reads_text`, the probe reads all that its element holds, so a frame in that is a part of it."""
    target: Target = probe.argument or WHOLE_PAGE
    try:  # a frame that is replaced while it is asked never answers, so the next try asks the new one
        async with asyncio.timeout(max(_ANSWER_SECONDS, context.seconds_left / 2)):
            views = await _wider_views(probe, target, context, reads_text=reads_text)
            reading = reading.lacking(*await _undrawn_rows(target, context, reads_text=reads_text))
    except TimeoutError:
        raise Unreadable("a frame or a view of the window did not answer") from None
    if not target.its_frame and not target.in_:  # else what holds it has been found
        reading = await unless_blank(probe, reading, target.its_window, context)
    if why := await context.performer.passing.why_no_answer(probe, target, context):
        reading = reading.lacking(Gap(why, "no answer"))
    return reading.with_views(views)


async def _undrawn_rows(target: Target, context: StepContext, *, reads_text: bool) -> list[Gap]:
    """A virtual list counts if its rows are read, or if those that it has drawn fit the target but for their words."""
    app = context.window_app
    page = await app.page(target.its_window)
    if not target.its_frame and await app.pages.call_directly(page, linked("hasVirtualList", _LISTS)) is False:
        return []
    kin = target if reads_text else _but_for_its_words(target)
    is_anywhere = kin.is_page and not target.is_page
    name = await (await locate(kin, context)).locator.evaluate_all(linked("virtualListAt", _LISTS), is_anywhere)
    cure = "filter it until all are drawn, or keep the target out of it with `in` or `testid`"
    sign = "to judge by a blank stretch beside them that is higher than the view"
    return [Gap(f"the list {name} draws only the rows near its view, {sign} ({cure})")] if name else []


def _but_for_its_words(target: Target) -> Target:
    kin = target.model_copy(update=dict.fromkeys(_WORDS))
    if target.sources:
        others = [_but_for_its_words(it.model_copy(update={"in_": None})) for it in target.any_ or ()]
        parent = target.parent and _but_for_its_words(target.parent.model_copy(update={"in_": None}))
        kin.any_ = None if any(it.is_page for it in others) else others or None
        kin.parent = None if parent and parent.is_page else parent
    if kin.testid and kin.testid.equals and re.search(r"\d", kin.testid.equals):  # `row-500` is akin to `row-3`
        kin.testid = TextMatch.model_construct(matches=re.sub(r"\d+", r"\\d+", f"^{re.escape(kin.testid.equals)}$"))
    return kin.in_.or_in(kin.window) if kin.is_page and kin.in_ and not kin.frame else kin


async def _wider_views(probe: Probe, target: Target, context: StepContext, *, reads_text: bool) -> list[WiderView]:
    others = []
    if not target.is_page:
        around = target.in_ if target.in_ and not target.frame else _page(frame=target.its_frame)
        async for where, page in _pages_in(around.or_in(target.its_window), context, target):
            others.append((where, target.model_copy(update={"in_": None, "frame": page.frame, "window": page.window})))
    if reads_text:
        others += [found async for found in _pages_in(target, context)]
    views = [WiderView(it, where, _CURE) for where, other in others if (it := await _read(probe, other, context))]
    for other, where, cure in () if reads_text else near_misses(target, context):
        if it := await _read(probe, other, context):
            views.append(WiderView(it, where, cure))
    if len(context.window_app.pages) > 1 and not (target.is_page or target.its_window or target.in_ or target.frame):
        async for where, page in _other_windows(context):
            if it := await _read(probe, target.or_in(page.window), context):
                views.append(WiderView(it, where, "`window` keeps a target to one window"))
    if reads_text and probe.verb != "aria" and (whole := await _read(probe, target, context)) and not whole.is_plain:
        views.append(WiderView(whole, "with what its fields hold and its styles write", "name a smaller element"))
    return views


def _page(frame: Target | None = None, window: WindowMatch | None = None) -> Target:
    return Target.model_construct(frame=frame, window=window)


async def _pages_in(
    holder: Target, context: StepContext, sought: Target | None = None
) -> AsyncIterator[tuple[str, Target]]:
    """Each visible frame, webview and view, at any depth. Frames are left out if none has what is `sought`."""
    app = context.window_app
    page = await app.page(holder.its_window)
    inner = [it async for it in _views_in(holder, context)] if holder.is_window and len(app.pages) > 1 else []
    if len(page.frames) > 1 and (sought is None or await may_be_in_a_frame(sought, page, context)):
        frames = Target.model_construct(css="iframe, frame", visible=True, in_=holder)
        shown = await (await locate(frames, context)).locator.evaluate_all(linked("nameFrames", _SCRIPT))
        numbered = ((name, frames.model_copy(update={"nth": nth})) for nth, name in enumerate(shown) if name)
        inner += [(f"in the frame {name}", _page(frame=frame)) for name, frame in numbered]
    for where, its_page in inner:
        yield where, its_page
        try:
            async for deeper in _pages_in(its_page, context, sought):
                yield deeper
        except NotYet as miss:  # it has come or gone meanwhile, as when its page navigates
            raise Unreadable(miss.message) from None


async def _views_in(holder: Target, context: StepContext) -> AsyncIterator[tuple[str, Target]]:
    windows, page = context.window_app.windows, await context.window_app.page(holder.window)
    described = await windows.described()
    titles = [facts["title"] for its, facts in described if its is page and facts["kind"] == "window"]
    for its, facts in described:
        if its and facts["kind"] != "window" and facts["parent"] in titles and facts["visible"]:
            yield _named(facts, described)


async def _other_windows(context: StepContext) -> AsyncIterator[tuple[str, Target]]:
    """A case that tells windows apart means the main one where it names none, and what blocks that."""
    page, described = await context.window_app.page(), await context.window_app.windows.described()
    for its, facts in described:
        is_meant = facts["modal"] or not context.case.names_a_window
        if its and its is not page and facts["kind"] == "window" and facts["visible"] and is_meant:
            yield _named(facts, described)


def _named(facts: dict[str, Any], described: list[tuple[Any, dict[str, Any]]]) -> tuple[str, Target]:
    nth = [it is facts for _, it in described if it["url"] == facts["url"]].index(True)
    match = WindowMatch.model_construct(url=TextMatch.model_construct(equals=facts["url"]), nth=nth)
    return f'in the {facts["kind"]} "{facts["title"]}"', _page(window=match)


async def _read(probe: Probe, target: Target, context: StepContext) -> Reading | None:
    """What the probe yields for another target, if that finds what it needs."""
    try:
        return gathered(await probe.model_copy(update={probe.verb: target}).read_noting(context, Slips()))
    except Ambiguous:
        return await _read(probe, target.model_copy(update={"nth": 0}), context) if target.nth is None else None
    except Unreadable:
        raise
    except NotYet:
        return None
