"""Builds Playwright's locator for a target."""

import asyncio
import re
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from e2eplan.apps.browser.slots import through_slots
from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.core.spec import TextMatch
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.selectors import CHECKED
from e2eplan.steps.targets.target import FINDERS, Target, flags_of, for_script, text_or_pattern

if TYPE_CHECKING:
    from playwright.async_api import Frame, FrameLocator, Locator, Page


# The elements that have each of these roles without saying so, and some that do not.
_TAGS_OF_ROLE = {
    **dict.fromkeys(("button", "checkbox", "radio", "switch", "textbox"), "button, input, textarea"),
    "link": "a, area",
    "row": "tr",
    "cell": "td, th",
    "gridcell": "td, th",
    "option": "option",
}
_IS_OF_A_WEBVIEW = "(frame) => frame.getRootNode().host?.localName === 'webview'"


def locator_for(
    target: Target, page: "Page | Frame", attribute: str, shortlist: list[list[str]] | None = None
) -> "Locator":
    base: Page | Frame | Locator | FrameLocator = locator_for(target.in_, page, attribute) if target.in_ else page
    if target.frame and (frame := target.its_frame):
        base = locator_for(frame, page, attribute).content_frame
    if target.is_page:
        return base.locator("body")
    parts = []
    if target.testid and target.testid.matches is not None:
        parts.append(base.locator(f"internal:attr=[{attribute}={_js_pattern(target.testid)}]"))
    elif target.testid:
        escaped = re.sub(r'["\\\x00-\x1f>]', lambda found: f"\\{ord(found[0]):x} ", target.testid.equals or "")
        parts.append(base.locator(f'css=[{attribute}="{escaped}"]'))
    if target.role:
        name = text_or_pattern(target.name) if target.name else None
        role: Any = target.role
        hidden_too = target.visible is False or bool(target._condition) or None
        if target._condition and target.name and target.name.matches and (tags := _TAGS_OF_ROLE.get(role.lower())):
            # A condition is far quicker to test than a name, so it goes first.
            fitting = base.locator(f"css={tags}, [role]").locator(target._condition)
            holders = fitting.locator(through_slots(parent=True))
            parts.append(holders.get_by_role(role, name=name, include_hidden=hidden_too))
        elif shortlist is None:
            parts.append(base.get_by_role(role, name=name, exact=True, include_hidden=hidden_too))
        else:
            sure, parents = (page.locator(f"xpath={'|'.join(paths) or '/*[0]'}") for paths in shortlist)
            named = parents.get_by_role(role, name=name, exact=True, include_hidden=hidden_too)
            if shortlist[0]:  # this searches the whole page, though not for names
                named = sure.and_(page.get_by_role(role, include_hidden=hidden_too)).or_(named)
            parts.append(named)
    alone = target.checked is None and sum(getattr(target, key) is not None for key in FINDERS) == 1
    for key, find in (("text", base.get_by_text), ("label", base.get_by_label)):
        if match := getattr(target, key):
            slotted = base.locator(through_slots(**{key: for_script(match)}, alone=alone))
            parts.append(find(text_or_pattern(match), exact=True).or_(slotted))
    for match, find in ((target.placeholder, base.get_by_placeholder), (target.tooltip, base.get_by_title)):
        parts += [find(text_or_pattern(match), exact=True)] if match else []
    parts += [base.locator(f"css={css}") for css in (target.css, CHECKED.get(target.checked)) if css]
    if target.parent:
        parts.append(locator_for(target.placed(target.parent), page, attribute).locator(through_slots(parent=True)))
    if choices := [locator_for(target.placed(it), page, attribute) for it in target.any_ or ()]:
        parts.append(reduce(lambda one, other: one.or_(other), choices))
    found = reduce(lambda one, other: one.and_(other), parts)
    if target._condition:
        found = found.locator(target._condition)
    tests = {"shows_text": target.text, "has_text": target.has_text, "has_not_text": target.has_not_text}
    for key, match in tests.items():
        if match:
            found = found.locator(through_slots(**{key: for_script(match)}))
    if target.has_:
        found = found.filter(has=locator_for(target.has_, page, attribute))
    if target.has_not:
        found = found.filter(has_not=locator_for(target.has_not, page, attribute))
    if target.visibility is not None:
        found = found.locator(through_slots(visible=target.visibility))
    return found if target.nth is None else found.nth(target.nth)


def _js_pattern(match: TextMatch) -> str:
    pattern = text_or_pattern(match)
    assert not isinstance(pattern, str)
    source = re.sub(
        r"""\\.|[/"'`>]""", lambda found: found[0] if len(found[0]) > 1 else f"\\{found[0]}", pattern.pattern
    )
    return f"/{source}/{flags_of(pattern)}"


class Found(NamedTuple):
    page: "Page"
    locator: "Locator"


async def _shortlist(target: Target, page: "Page", context: StepContext) -> Any:
    tags, name = _TAGS_OF_ROLE.get((target.role or "").lower()), target.name and target.name.equals
    if (
        not (tags and name and page in context.window_app.pages.large)
        or target.in_
        or target.frame
        or target.visible is False
    ):
        return None
    shortlist = linked("shortlist", "steps/targets/shortlist")
    return await context.window_app.pages.read_directly(page, called(shortlist, f"{tags}, [role]", name))


async def locate(target: Target, context: StepContext) -> Found:
    app = context.window_app
    page = await app.page(target.its_window)
    return Found(page, locator_for(target, page, app.spec.testid_attribute, await _shortlist(target, page, context)))


async def may_be_in_a_frame(target: Target, page: "Page", context: StepContext) -> bool:
    """One quick look into all of the page's frames at once, whether or not they show."""
    bare, attribute = target.model_copy(update={"in_": None, "frame": None}), context.window_app.spec.testid_attribute

    async def count_in(frame: "Frame") -> int:
        # The frame inside a `<webview>` only stands for another page, and never answers.
        if frame.url == "about:blank" and await (await frame.frame_element()).evaluate(_IS_OF_A_WEBVIEW):
            return 0
        return await locator_for(bare, frame, attribute).count()

    # One that is being replaced may not answer either, and then counts as one that may have it.
    counts = (asyncio.wait_for(count_in(frame), 0.5) for frame in page.frames if frame.parent_frame and frame.url)
    return any(await asyncio.gather(*counts, return_exceptions=True))
