"""Targets: how a plan names an element, and what is said when the name fits none or several."""

import asyncio
import difflib
import json
import re
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from e2eplan.apps.browser.slots import through_slots
from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.core.spec import TextMatch, WindowMatch
from e2eplan.base.errors import Ambiguous, Failure, NotYet, Unreadable
from e2eplan.base.spec import Spec, Text
from e2eplan.language.patterns import checked_by
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.playwright_errors import is_bad_selector, is_page_gone, playwright_message
from e2eplan.steps.targets.selectors import CHECKED, ROLES, check_role, invalid_selector, validity_check

if TYPE_CHECKING:
    from playwright.async_api import Frame, FrameLocator, Locator, Page

    from e2eplan.apps.browser.windows import Sight

_FINDERS = ("testid", "role", "text", "label", "placeholder", "tooltip", "css")
_MATCHES = ("testid", "name", "text", "label", "placeholder", "tooltip", "has_text")
_FILTERS = ("visible", "checked", "has")
_PLAYWRIGHT_CSS = re.compile(r">>|:(has-text|text|visible|nth-match|light|above|below|left-of|right-of|near|scope)\b")
# The elements that have each of these roles without saying so, and some that do not.
_TAGS_OF_ROLE = {
    **dict.fromkeys(("button", "checkbox", "radio", "switch", "textbox"), "button, input, textarea"),
    "link": "a, area",
    "row": "tr",
    "cell": "td, th",
    "gridcell": "td, th",
    "option": "option",
}
_READERS = "steps/targets/read"
_WEBVIEW = """below(document).find((it) => {
  try { return it.localName === 'webview' && it.getWebContentsId() === id; } catch {}
})"""
BY_SIGHT = ("invisible", "presented", "showing", "reach")  # the readings that say why an element cannot be seen
_IS_OF_A_WEBVIEW = "(frame) => frame.getRootNode().host?.localName === 'webview'"
_LOADING = "document.readyState === 'loading'"
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_ANCHORS = {r"\A": r"(?<![\s\S])", r"\Z": r"(?![\s\S])"}


class Target(Spec):
    """An element. A lone string is a test id. Text is literal and whole, except `has_text`."""

    shorthand = "testid"

    testid: TextMatch | None = None
    """Its test id."""
    role: Annotated[Text, checked_by(check_role)] | None = None
    """Its ARIA role, such as `button`."""
    name: TextMatch | None = None
    """Its accessible name; goes with `role`."""
    text: TextMatch | None = None
    """Its text."""
    label: TextMatch | None = None
    """The text of its label."""
    placeholder: TextMatch | None = None
    """Its placeholder."""
    tooltip: TextMatch | None = None
    """Its `title` attribute."""
    css: Text | None = None
    """A CSS selector. Like every other key, it sees into open shadow roots."""
    has_text: TextMatch | None = None
    """Text that is anywhere inside it, in any letter case."""
    has_: "Target | None" = Field(None, alias="has")
    """An element that it holds."""
    visible: bool | None = None
    """Whether a person can see it. `false` lets `text`, `texts` and `count` read what is hidden."""
    checked: bool | None = None
    """Whether it is a check box, radio button or switch that is on, or one that is off."""
    in_: "Target | None" = Field(None, alias="in")
    """An element that holds it, which must exist."""
    nth: int | None = None
    """Which of several, from 0; -1 is the last."""
    frame: "Target | None" = None
    """The `<iframe>` that holds it."""
    window: WindowMatch | None = None
    """The window, view or webview that holds it. Alone, the target is that whole page."""
    offset: tuple[float, float] | None = None
    """For pointer steps: a point, in pixels from its top left corner. The default is its middle."""
    _implied: bool | str | None = None
    _condition: str = ""  # in XPath; with one, a role is also found where a screen reader is not told of it

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.name and not self.role:
            raise ValueError("`name` goes with `role`", "name")
        if isinstance(self.has_, Target) and (self.has_.is_page or self.has_.frame or self.has_.window):
            raise ValueError("`has` names an element in the same page, so it takes no `frame` or `window`", "has")
        narrowed = self.has_text or self.in_ or self.nth is not None or self.filters
        if self.is_page and (narrowed or not self.model_fields_set):
            raise ValueError(f"a target needs one of {', '.join(f'`{key}`' for key in _FINDERS)}")
        return self

    @property
    def is_page(self) -> bool:
        return all(getattr(self, key) is None for key in _FINDERS)

    @property
    def filters(self) -> list[str]:
        return [key for key in _FILTERS if getattr(self, self.keys()[key]) is not None]

    @property
    def is_window(self) -> bool:
        return self.is_page and not self.frame

    @property
    def is_only_test_ids(self) -> bool:
        others = (*(getattr(self, key) for key in _FINDERS[1:]), self.has_text, self.frame, self.has_)
        literal = self.testid is not None and self.testid.matches is None and self.checked is None and not any(others)
        return literal and (self.in_ is None or self.in_.is_only_test_ids)

    @property
    def its_window(self) -> WindowMatch | None:
        outer = self.in_ or self.frame
        return self.window or (outer.its_window if outer else None)

    @property
    def its_frame(self) -> "Target | None":
        """The innermost frame that holds it, as a target of its own."""
        if self.frame:
            return self.frame.model_copy(update={"in_": self.frame.in_ or self.in_}).or_in(self.its_window)
        return self.in_.or_in(self.its_window).its_frame if self.in_ else None

    def within_its_frame(self) -> "Target":
        """As a script in that frame would look for it."""
        outer = None if self.frame or not self.in_ or self.in_.is_page else self.in_.within_its_frame()
        return self.model_copy(update={"frame": None, "in_": outer})

    def or_in(self, window: WindowMatch | None) -> Self:
        """The same target, in that window unless it names its own."""
        return self.model_copy(update={"window": self.its_window or window})

    def seen(self, *, itself: bool = True, or_empty: bool = False) -> Self:
        """The same, where only what is visible is found, and counts for `has`, unless the target sets `visible`."""
        if self.is_page or self.visible is False:
            return self
        seen = self.model_copy(update={"has_": self.has_ and self.has_.seen()})
        if itself and self.visible is None:
            seen._implied = "or empty" if or_empty else True
        return seen

    def where(self, condition: str, **changes: Any) -> Self:
        narrowed = self.model_copy(update=changes)
        narrowed._condition = condition
        return narrowed

    @property
    def visibility(self) -> bool | str | None:
        """As `hasVisibility` of `sight.cjs` takes it."""
        return self._implied if self.visible is None else self.visible

    def __str__(self) -> str:
        parts = ((key, getattr(self, name)) for key, name in self.keys().items() if name != "offset")
        shown = [f"{key}: {json.dumps(it) if isinstance(it, bool) else it}" for key, it in parts if it is not None]
        return (
            self.testid.equals if self.testid and self.testid.equals and len(shown) == 1 else f"{{{', '.join(shown)}}}"
        )

    def for_page_script(self) -> dict[str, Any] | None:
        """The target as `find.cjs` takes it, or None if only Playwright can find it."""
        outer = self.in_.for_page_script() if self.in_ else {}
        inner = self.has_.for_page_script() if self.has_ else {}
        if self.frame or self.is_page or None in (outer, inner) or _PLAYWRIGHT_CSS.search(self.css or ""):
            return None
        order: dict[str, Any] = {"role": self.role, "css": self.css, "nth": self.nth, "in": outer or None}
        order |= {"has": inner or None, "visible": self.visibility, "checked": CHECKED.get(self.checked)}
        order["roles"] = self.role and ROLES
        for key in _MATCHES:
            if (match := getattr(self, key)) is not None:
                order[key] = _for_script(match)
        return {key: value for key, value in order.items() if value is not None}


Target.model_rebuild()  # once, or each step that holds it builds it again
WHOLE_PAGE = Target.model_construct()


def _text(match: TextMatch) -> "str | re.Pattern[str]":
    if match.matches is None:
        return match.equals or ""
    # The page's JavaScript runs the pattern. It has flags where Python has a prefix, and reads `\Z` as a letter.
    prefix = re.match(r"\(\?([ims]+)\)", match.matches)
    source = re.sub(
        r"\\.", lambda found: _ANCHORS.get(found[0], found[0]), match.matches[prefix.end() if prefix else 0 :]
    )
    try:
        return re.compile(source, sum(flag for letter, flag in _FLAGS.items() if prefix and letter in prefix[1]))
    except re.error as error:
        raise Failure(f"bad pattern `{source}` in a target: {error}") from None


def _flags(pattern: "re.Pattern[str]") -> str:
    return "".join(letter for letter, flag in _FLAGS.items() if pattern.flags & flag)


def _for_script(match: TextMatch) -> dict[str, str]:
    text = _text(match)
    return {"equals": text} if isinstance(text, str) else {"matches": text.pattern, "flags": _flags(text)}


def _locator(
    target: Target, page: "Page | Frame", attribute: str, shortlist: list[list[str]] | None = None
) -> "Locator":
    base: Page | Frame | Locator | FrameLocator = _locator(target.in_, page, attribute) if target.in_ else page
    if target.frame and (frame := target.its_frame):
        base = _locator(frame, page, attribute).content_frame
    if target.is_page:
        return base.locator("body")
    parts = []
    if target.testid and target.testid.matches is not None:
        parts.append(base.locator(f"internal:attr=[{attribute}={_js_pattern(target.testid)}]"))
    elif target.testid:
        escaped = re.sub(r'["\\\x00-\x1f>]', lambda found: f"\\{ord(found[0]):x} ", target.testid.equals or "")
        parts.append(base.locator(f'css=[{attribute}="{escaped}"]'))
    if target.role:
        name = _text(target.name) if target.name else None
        role: Any = target.role
        hidden_too = target.visible is False or bool(target._condition) or None
        if shortlist is None:
            parts.append(base.get_by_role(role, name=name, exact=True, include_hidden=hidden_too))
        else:
            sure, parents = (page.locator(f"xpath={'|'.join(paths) or '/*[0]'}") for paths in shortlist)
            named = parents.get_by_role(role, name=name, exact=True, include_hidden=hidden_too)
            if shortlist[0]:  # this searches the whole page, though not for names
                named = sure.and_(page.get_by_role(role, include_hidden=hidden_too)).or_(named)
            parts.append(named)
    alone = target.checked is None and sum(getattr(target, key) is not None for key in _FINDERS) == 1
    for key, find in (("text", base.get_by_text), ("label", base.get_by_label)):
        if match := getattr(target, key):
            slotted = base.locator(through_slots(**{key: _for_script(match)}, alone=alone))
            parts.append(find(_text(match), exact=True).or_(slotted))
    for match, find in ((target.placeholder, base.get_by_placeholder), (target.tooltip, base.get_by_title)):
        parts += [find(_text(match), exact=True)] if match else []
    parts += [base.locator(f"css={css}") for css in (target.css, CHECKED.get(target.checked)) if css]
    found = reduce(lambda one, other: one.and_(other), parts)
    if target._condition:
        found = found.locator(f"xpath=self::*[{target._condition}]")
    if target.has_text:
        found = found.locator(through_slots(has_text=_for_script(target.has_text)))
    if target.has_:
        found = found.filter(has=_locator(target.has_, page, attribute))
    if target.visibility is not None:
        found = found.locator(through_slots(visible=target.visibility))
    return found if target.nth is None else found.nth(target.nth)


def _js_pattern(match: TextMatch) -> str:
    pattern = _text(match)
    assert not isinstance(pattern, str)
    source = re.sub(
        r"""\\.|[/"'`>]""", lambda found: found[0] if len(found[0]) > 1 else f"\\{found[0]}", pattern.pattern
    )
    return f"/{source}/{_flags(pattern)}"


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
    return Found(page, _locator(target, page, app.spec.testid_attribute, await _shortlist(target, page, context)))


async def may_be_in_a_frame(target: Target, page: "Page", context: StepContext) -> bool:
    """One quick look into all of the page's frames at once, whether or not they show."""
    bare, attribute = target.model_copy(update={"in_": None, "frame": None}), context.window_app.spec.testid_attribute

    async def count_in(frame: "Frame") -> int:
        # The frame inside a `<webview>` only stands for another page, and never answers.
        if frame.url == "about:blank" and await (await frame.frame_element()).evaluate(_IS_OF_A_WEBVIEW):
            return 0
        return await _locator(bare, frame, attribute).count()

    # One that is being replaced may not answer either, and then counts as one that may have it.
    counts = (asyncio.wait_for(count_in(frame), 0.5) for frame in page.frames if frame.parent_frame and frame.url)
    return any(await asyncio.gather(*counts, return_exceptions=True))


async def _read(found: Found, target: Target, reading: str, context: StepContext, given: Any = None) -> list[Any]:
    app = context.window_app
    read = f"(element) => read{reading.title()}(element, given)"
    if target.is_only_test_ids:
        # Nearly all targets are test ids. Read directly, they cost one message and no snapshots for the trace.
        source = f"(given, ...order) => {_LOADING} ? null : findByTestIds(...order)?.map({read}) ?? []"
        function, order = linked(source, "steps/targets/find", _READERS), target.for_page_script()
        facts = await app.pages.call_directly(found.page, function, given, order, app.spec.testid_attribute)
        if facts is not None:
            return list(facts)
    elif reading == "reach" and found.page not in app.pages.large and (order := target.for_page_script()):
        # The action itself goes through Playwright, which also has the last word unless we find exactly one.
        source = f"(given, ...order) => {{ try {{ return find(...order).map({read}); }} catch {{ return []; }} }}"
        function = linked(source, "steps/targets/find", _READERS)
        facts = await app.pages.call_directly(found.page, function, given, order, app.spec.testid_attribute)
        if facts and len(facts) == 1:
            return list(facts)
    if not (facts := await found.locator.evaluate_all(linked(f"(all, given) => all.map({read})", _READERS), given)):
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
    read = linked(f"(id, given) => [read{by.title()}({_WEBVIEW}, given)]", _READERS, "apps/browser/dom")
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
    for outer in filter(None, () if facts else (target.in_, target.frame and target.its_frame)):
        outer = outer.or_in(target.its_window)
        if not await read_elements(outer, "count", context):
            raise not_one(outer, 0, context)
    return found, facts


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
    failure.explain = list_them if count else lambda: _closest(target, context)
    return failure


async def left_out(target: Target, context: StepContext) -> list[str]:
    """Lists what a target would find if it were visible."""
    sketches = await read_elements(target.model_copy(update={"visible": False, "nth": None}), "sketch", context)
    return sketches and ["what is not visible is left out; `visible: false` in the target reads it:", *sketches[:10]]


async def _closest(target: Target, context: StepContext) -> list[str]:
    page, _ = await locate(target, context)
    attribute = context.window_app.spec.testid_attribute
    if target.in_ and not await (await locate(target.in_, context)).locator.count():
        return [f"nothing matches {target.in_}, which it is `in`", *await _closest(target.in_, context)]
    if target.visible is None and target.visibility and (hidden := await left_out(target, context)):
        return hidden
    for key in target.filters:
        wider = target.model_copy(update={target.keys()[key]: None, "nth": None})
        if sketches := await read_elements(wider, "sketch", context):
            return [f"without `{key}`, it would match:", *sketches[:10]]
    ids: list[str] = await page.locator(f"[{attribute}]").evaluate_all(
        "(all, name) => all.slice(0, 2000).map((element) => element.getAttribute(name))", attribute
    )
    texts = [line.strip()[:80] for line in (await page.locator("body").inner_text()).splitlines()[:2000]]
    texts += await page.locator("button, a, label, [role]").evaluate_all(
        "(all) => all.slice(0, 2000).map((element) => (element.ariaLabel ?? element.textContent).trim().slice(0, 80))"
    )
    titles = "(all) => all.slice(0, 2000).map((element) => element.title)"
    tooltips: list[str] = await page.locator("[title]").evaluate_all(titles) if target.tooltip else []
    matches = [getattr(target, key) for key in _MATCHES]
    wanted = next((match.equals or match.matches for match in matches if match), target.css or target.role or "")
    lines = []
    for kind, candidates in (("tooltips", tooltips), ("test ids", ids), ("texts", texts)):
        if close := difflib.get_close_matches(wanted[:80], set(filter(None, candidates)), n=4, cutoff=0.3):
            lines.append(f"closest {kind}: {json.dumps(close, ensure_ascii=False)[1:-1]}")
    lines = lines or [
        f"the page is {page.url[:200]}, with the test ids: {', '.join(dict.fromkeys(ids[:20])) or 'none'}"
    ]
    for other in (it for it in list(context.window_app.pages) if it is not page and not target.its_window):
        if await _locator(target, other, attribute).count():
            lines.append(f"it is in another window; add `window: {{title: {json.dumps(await other.title())}}}`")
    return lines
