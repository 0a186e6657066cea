"""Targets: how a plan names an element."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from e2eplan.apps.core.spec import TextMatch, WindowMatch
from e2eplan.base.errors import Failure
from e2eplan.base.spec import Spec, Text
from e2eplan.language.patterns import checked_by
from e2eplan.steps.targets.selectors import CHECKED, ROLES, check_role

FINDERS = ("testid", "role", "text", "label", "placeholder", "tooltip", "css")
MATCHES = ("testid", "name", "text", "label", "placeholder", "tooltip", "has_text")
_FILTERS = ("visible", "checked", "has")
_PLAYWRIGHT_CSS = re.compile(r">>|:(has-text|text|visible|nth-match|light|above|below|left-of|right-of|near|scope)\b")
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
            raise ValueError(f"a target needs one of {', '.join(f'`{key}`' for key in FINDERS)}")
        return self

    @property
    def is_page(self) -> bool:
        return all(getattr(self, key) is None for key in FINDERS)

    @property
    def filters(self) -> list[str]:
        return [key for key in _FILTERS if getattr(self, self.keys()[key]) is not None]

    @property
    def is_window(self) -> bool:
        return self.is_page and not self.frame

    @property
    def is_only_test_ids(self) -> bool:
        others = (*(getattr(self, key) for key in FINDERS[1:]), self.has_text, self.frame, self.has_)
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
        for key in MATCHES:
            if (match := getattr(self, key)) is not None:
                order[key] = for_script(match)
        return {key: value for key, value in order.items() if value is not None}


Target.model_rebuild()  # once, or each step that holds it builds it again
WHOLE_PAGE = Target.model_construct()


def text_or_pattern(match: TextMatch) -> "str | re.Pattern[str]":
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


def flags_of(pattern: "re.Pattern[str]") -> str:
    return "".join(letter for letter, flag in _FLAGS.items() if pattern.flags & flag)


def for_script(match: TextMatch) -> dict[str, str]:
    text = text_or_pattern(match)
    return {"equals": text} if isinstance(text, str) else {"matches": text.pattern, "flags": flags_of(text)}
