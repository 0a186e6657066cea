"""Element probes"""

import re
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import NotYet, WindowClosed
from e2eplan.base.readings import Gap, Reading, WiderText, gathered
from e2eplan.language.judgements import Missing
from e2eplan.language.matchers import Matchers
from e2eplan.language.slips import Slips
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.since import Since
from e2eplan.steps.core.step import Probe, step
from e2eplan.steps.files.golden import Picture
from e2eplan.steps.targets.hints import left_out
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.missed_targets import check_for_slips
from e2eplan.steps.targets.reading import BY_SIGHT, locate_visible, not_one, note_absent, read_elements
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.targets.whole_window import in_the_whole_window

if TYPE_CHECKING:
    from playwright.async_api import Locator

_MOST = 0.9
_NORMALISED = "each run of white space is read as one space; `value`, or `state` with `innerText`, keeps the lines"
_IN_PART = Gap("an editor has only a part of its text in the page; check what the app saves or sends instead")
_AXES = (("left", "right", "x", "width"), ("top", "bottom", "y", "height"))


class ElementProbe(Probe):
    """Reads one fact of each element, by a reader of `read.cjs`, and makes the probe's value from those."""

    needs = "window"
    reading: ClassVar[str]
    lacking: ClassVar[str] = ""  # what to say of an element for which the reader gives null
    searches: ClassVar[bool] = False  # it tells whether something is there, which needs the whole window
    proving: ClassVar[str] = ""  # the reader for a claim that it is shown, which also says why it is lost on a person
    _lost: str = ""
    _found_nothing: bool = False
    _has_closed: bool = False  # its window
    _reads_whole: bool = False  # with what fields hold and style sheets write

    @property
    def target(self) -> Target:
        """As it is looked for."""
        target: Target = self.argument
        return target

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        """By default the target must be one element."""
        if not facts and self.has("exists"):
            return Missing(f"nothing matches {self.argument}")
        if len(facts) != 1:
            raise not_one(self.target, len(facts), context)
        if facts[0] is None:
            raise NotYet(f"{self.argument} {self.lacking}")
        return facts[0]

    async def read_noting(self, context: StepContext, slips: Slips) -> Any:
        self._has_closed, self._lost = False, ""
        is_plain = self._reads_whole or self.checks_absence or self.target.visible is False or not self.demands().given
        proving = "" if is_plain else self.proving
        if proving and self.verb == "text" and (self.has("contains") or self.has("matches")):
            proving = "searched"  # where a clamp cuts depends on the font, so only a search leaves out what it hides
        reading = "whole" if self._reads_whole else proving or self.reading
        try:
            facts = await read_elements(self.target, reading, context)
        except WindowClosed:
            if not (self.always_exists and self.checks_absence and self.target.its_window):
                raise
            self._has_closed = True
            return self.combined([], context)
        if proving:
            self._lost = facts[0][1] if facts and all(lost for _, lost in facts) else ""
            facts = [fact for fact, _ in facts]
        if self._reads_whole:
            facts = [Reading(shown, wider=(WiderText(shown, whole),) * (shown != whole)) for shown, whole in facts]
        self._found_nothing = not facts
        await check_for_slips(self.argument, context, slips, found=bool(facts))
        return self.combined(self._with_gaps(facts), context)

    def _with_gaps(self, facts: list[Any]) -> list[Any]:
        if self.reading not in ("words", "held"):
            return facts
        return [Reading(fact["part"], (_IN_PART,)) if isinstance(fact, dict) else fact for fact in facts]

    def explained(self, miss: NotYet, context: StepContext) -> NotYet:
        if self.target.visibility and self.argument.visible is None and not miss.explain:
            miss.explain = partial(left_out, self.target, context, read_elements)
        wanted = miss.compared and miss.compared[0]
        if self.reading == "words" and isinstance(wanted, str) and re.search(r"[\n\t]|  ", wanted):
            miss.details.append(_NORMALISED)
        return miss

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        if self._has_closed or not (self.searches or (self._found_nothing and self.has("exists"))):
            return reading
        reads_text = self.reading == "words" and not self._found_nothing
        wide = self.model_copy()
        wide._reads_whole = self.reading == "words"
        return await in_the_whole_window(wide, reading, context, reads_text=reads_text)

    def held(self, context: StepContext) -> None:
        if self._lost:
            raise NotYet("did not hold", [f"{self.argument} is there, but it is {self._lost}"])
        if self._found_nothing and self.demands().given:
            note_absent(self.argument, context)

    async def in_page(self, context: StepContext) -> tuple[Any, dict[str, Any]] | None:
        if (target := self.target.within_its_frame().for_page_script()) is None:
            return None
        order = {"target": target, "reading": self.reading, "attribute": context.window_app.spec.testid_attribute}
        page, locator = await locate(self.target, context)
        finds_the_same = linked("findsTheSame", "steps/targets/find")
        for _ in range(3):  # the page may change between Playwright's look and ours
            if self.target.within_its_frame().is_only_test_ids or await locator.evaluate_all(finds_the_same, order):
                by_sight = self.reading in BY_SIGHT or self.target.visibility is not None
                return page, order | {"frame": self.target.its_frame, "by_sight": by_sight}
        context.window_app.host.note(f"{self.argument} cannot be recorded, so it is only read at each change")
        return None

    def recorded(self, sample: dict[str, Any], context: StepContext) -> Any:
        if sample["value"] is None:
            return Missing(f"what {self.argument} is `in` was gone")
        if sample["value"]:
            context.case.seen_targets.add(str(self.argument))
        try:
            return self.combined(self._with_gaps(sample["value"]), context)
        except NotYet as failure:
            return Missing(failure.message)


class YesOrNo(ElementProbe):
    """Must be true, unless it has a matcher, or only saves its answer for a later `if`."""

    self_evident = True
    otherwise: ClassVar[str]
    absent_if: ClassVar[bool | None] = None  # the answer for an element that is not there, if there is one

    def why_not(self) -> str:
        return self.otherwise

    def demands(self) -> Matchers:
        return self if self.given or self.save else _is_true()

    @property
    def checks_absence(self) -> bool:
        return self.absent_if is not None and bool(self.demands().given) and self.demands().denies != self.absent_if

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        is_absent = reading.value is self.absent_if and not self._has_closed
        return await in_the_whole_window(self, reading, context, reads_text=False) if is_absent else reading

    def explained(self, miss: NotYet, context: StepContext) -> NotYet:
        if self.given or miss.compared is None:
            return miss
        if self._found_nothing and self.verb != "hidden":
            return not_one(self.argument, 0, context)
        return NotYet("did not hold", [f"{self.argument} is {self.why_not()}"])


@cache
def _is_true() -> Matchers:
    return Matchers.model_validate({"equals": True})


class BySight(YesOrNo):
    """Its reader says why an element cannot be seen, or gives an empty text if it can."""

    always_exists = True
    absent_if: ClassVar[bool | None] = False
    reading = "invisible"
    _why_not: str = ""

    @property
    def target(self) -> Target:
        target: Target = self.argument
        return target.seen(itself=False)

    def why_not(self) -> str:
        return self._why_not

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        if not facts:
            return False
        self._why_not = super().combined(facts, context)
        return not self._why_not


@step
class Visible(BySight):
    """A person could see the element, after scrolling or closing a dialog if need be.

    It is displayed and has a size, and it is not transparent, off the page, or in a window that is hidden.
    """

    visible: Target
    proving = "presented"

    def why_not(self) -> str:
        return f"there, but not visible: it is {self._why_not}"


@step
class Showing(BySight):
    """The element is visible, and after scrolling if need be, nothing in its page and no view clips or covers it."""

    showing: Target
    reading = "showing"
    lacking = "is inert, so there is no telling what covers it; try `visible`"


@step
class Hidden(BySight):
    """No element that the target finds is visible; there may be none."""

    hidden: Target
    absent_if = True

    def why_not(self) -> str:
        return "visible"

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        return all(facts)


@step
class Enabled(YesOrNo):
    """The element is not disabled: natively, by `aria-disabled`, or as a web component."""

    enabled: Target
    reading = "enabled"
    otherwise = "disabled"


@step
class Disabled(YesOrNo):
    """The element is disabled: natively, by `aria-disabled`, or as a web component."""

    disabled: Target
    reading = "enabled"
    otherwise = "enabled"

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        return super().combined([not fact for fact in facts], context)


@step
class Checked(YesOrNo):
    """The check box, radio button or switch is on."""

    checked: Target
    reading = "checked"
    otherwise = "not checked"
    lacking = "is nothing that can be checked"


@step
class Focused(YesOrNo):
    """The element has the keyboard's focus within its page."""

    focused: Target
    reading = "focused"
    otherwise = "not focused"


@step
class ElementText(ElementProbe):
    """Yields the text that a person can read in the element, with white space normalised. A field's is its value."""

    text: Target
    proving = "legible"
    reading = "words"
    searches = True
    textual = True

    @property
    def target(self) -> Target:
        return self.text.seen(or_empty=True)


@step
class ElementTexts(Since, ElementProbe):
    """Yields a list with the text of each visible element that the target finds."""

    texts: Target
    proving = "legible"
    always_exists = True
    value_shape: ClassVar[Any] = [None]
    reading = "words"
    searches = True
    textual = True

    @property
    def target(self) -> Target:
        return self.texts.seen(or_empty=True)

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        return gathered(self.new_items(facts, context)).lean


@step
class Value(ElementProbe):
    """Yields what a field or an editor holds."""

    value: Target
    reading = "held"
    textual = True
    lacking = "is no field, so it has no value; try `text`"


@step
class Attributes(Since, ElementProbe):
    """Yields the element's attributes, as a mapping."""

    attributes: Target
    all_: bool = Field(False, alias="all")
    """Yields a list, with those of each visible element that the target finds. `since` needs this."""
    reading = "attributes"
    textual = True

    @model_validator(mode="after")
    def _since_needs_a_list(self) -> Self:
        if self.since and not self.all_:
            raise ValueError("`since` goes with `all: true`", "since")
        return self

    @property
    def target(self) -> Target:
        return self.attributes.seen() if self.all_ else self.attributes

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        return self.new_items(facts, context) if self.all_ else super().combined(facts, context)

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        if self.all_ and not self._has_closed:
            return await in_the_whole_window(self, reading, context, reads_text=False)
        return await super().widened(reading, context)


@step
class Count(ElementProbe):
    """Yields how many visible elements the target finds."""

    count: Target
    always_exists = True
    reading = "count"
    searches = True

    @property
    def target(self) -> Target:
        return self.count.seen()

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        return len(facts)


@step
class Style(ElementProbe):
    """Yields the element's computed style, by CSS property."""

    style: Target
    reading = "style"
    textual = True


@step
class Box(ElementProbe):
    """Yields the element's `x`, `y`, `width` and `height`, in CSS pixels from the top left of its page or frame."""

    box: Target
    value_shape: ClassVar[Any] = dict.fromkeys(("x", "y", "width", "height"))
    reading = "box"
    lacking = "is not rendered, so it has no box"


@step
class Aria(Probe):
    """Yields the ARIA snapshot of the element, or of the page, as text."""

    aria: Target | None
    needs = "window"
    textual = True

    async def read(self, context: StepContext) -> Any:
        return await (await locate_visible(self.aria or WHOLE_PAGE, context)).locator.aria_snapshot()

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        return await in_the_whole_window(self, reading, context, reads_text=True)


async def _hide_all(masks: list["Locator"], png: bytes, whole_page: "Locator | None") -> bool:
    """A page's body may be smaller than its window, so that masking it leaves some of the background."""
    from e2eplan.apps.browser.pictures.pictures import is_all_masked

    return is_all_masked(png) or bool(whole_page and any([await whole_page.and_(mask).count() for mask in masks]))


async def _view_over(element: "Locator", context: StepContext) -> str | None:
    if not (views := (await context.window_app.windows.sight_of(element.page)).views):
        return None
    await element.evaluate("(it) => it.scrollIntoViewIfNeeded()")
    box: Any = await element.bounding_box()
    for view in views:
        if box and all(view[low] < box[at] + box[size] and box[at] < view[high] for low, high, at, size in _AXES):
            return str(view["name"])
    return None


@step
class Pixels(Probe):
    """Yields a picture of the element, or of the window, to compare with `golden` or `same_as`."""

    pixels: Target | None
    mask: list[Target] = []
    """Elements that are painted over, because they change from run to run."""
    _share: float = 1
    _hides_a_canvas: bool = False
    always_exists = True
    needs = "window"

    async def read(self, context: StepContext) -> Any:
        target = self.pixels or WHOLE_PAGE
        page, locator = await locate_visible(target, context)
        if not target.is_window and (view := await _view_over(locator, context)):
            raise NotYet(f"{target} is covered by {view}, so the picture would be of what nobody sees")
        masks = [(await locate(mask.or_in(target.its_window), context)).locator for mask in self.mask]
        png = await context.window_app.camera.picture(page, None if target.is_window else locator, masks, steady=True)
        if png.is_blank:
            raise NotYet("all that is pictured may show a secret and is painted over, so nothing would be compared")
        may_hide_a_canvas = png.areas and context.window_app.camera.gate.was_told_a_secret
        self._hides_a_canvas = bool(may_hide_a_canvas and await locator.locator("canvas").count())
        is_plain_page = target.is_window and not any(mask.its_frame for mask in self.mask)
        if masks and await _hide_all(masks, png, page.locator("html, body") if is_plain_page else None):
            raise NotYet("`mask` covers all that is pictured, so nothing would be compared")
        self._share = 1 if target.is_window else await locator.evaluate(linked("shareShown", "steps/verbs/in-page"))
        if not self._share:
            raise NotYet(f"{target} is clipped away or off the page, so the picture would be of something else")
        picture = Picture(png)
        picture.areas = png.areas
        return picture

    def held(self, context: StepContext) -> None:
        if self._hides_a_canvas:
            message = "a canvas is painted over and not compared, as a step has given the app a secret"
            context.warn(message, self.at(self.verb), "partial-picture")
        if self._share < _MOST:
            message = f"only {self._share:.0%} of {self.pixels} is in the picture, as the rest is clipped away"
            context.warn(message, self.at(self.verb), "partial-picture")
