"""Element probes"""

from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from e2eplan.base.readings import Reading, gathered
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.since import Since
from e2eplan.steps.core.step import Probe, step
from e2eplan.steps.targets.reading import locate_visible
from e2eplan.steps.targets.target import WHOLE_PAGE, Target
from e2eplan.steps.targets.whole_window import in_the_whole_window
from e2eplan.steps.verbs.element_probe import BySight, ElementProbe, YesOrNo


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
    """The element is visible and in view as the page is scrolled now, and nothing in its page and no view covers it."""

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


class ByObstacle(YesOrNo):
    """Its reader says what keeps a person from using a control, or gives an empty text if nothing does."""

    reading = "obstacle"
    lacking = "holds several controls, and only some are enabled; name one of them"
    holds_for: ClassVar[tuple[str, ...]]
    _obstacle: str = ""

    def why_not(self) -> str:
        return self._obstacle or "enabled"

    def combined(self, facts: list[Any], context: StepContext) -> Any:
        if not isinstance(obstacle := super().combined(facts, context), str):
            return obstacle
        self._obstacle = obstacle
        return obstacle in self.holds_for


@step
class Enabled(ByObstacle):
    """The control, or the one that the element wraps, is not `disabled`, and is no read-only text field."""

    enabled: Target
    holds_for = ("",)


@step
class Disabled(ByObstacle):
    """The control is disabled: natively, by `aria-disabled`, as a web component, or by `inert` with no dialog open."""

    disabled: Target
    holds_for = ("disabled", "inert")


@step
class Checked(YesOrNo):
    """The check box, radio button or switch is on."""

    checked: Target
    reading = "ticked"
    otherwise = "not checked"
    lacking = "is nothing that can be checked"


@step
class Focused(YesOrNo):
    """The element, or the control that it wraps, has the keyboard's focus within its page."""

    focused: Target
    reading = "focus"
    otherwise = "not focused"
    lacking = "has the focus, but is a field that nobody can see"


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
    """Yields a list with the text of each visible element that the target finds, in the order that they are shown."""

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
        if self.all_ and not self._look.has_closed:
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
