"""Targets: how a plan names an element."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from e2eplan.apps.core.spec import TextMatch, WindowMatch
from e2eplan.base.errors import Failure
from e2eplan.base.spec import Data, Spec, Text, as_list
from e2eplan.language.patterns import checked_by
from e2eplan.steps.targets.named import spelled_out
from e2eplan.steps.targets.selectors import CHECKED, ROLES, check_role

FINDERS = ("testid", "role", "text", "label", "placeholder", "tooltip", "css")
MATCHES = ("testid", "name", "text", "label", "placeholder", "tooltip", "has_text", "has_not_text")
_FILTERS = ("visible", "checked", "has", "has_not", "has_not_text")
_OF_OTHERS = ("parent", "any_", "target")  # these find by way of other targets
_PLAYWRIGHT_CSS = re.compile(r">>|:(has-text|text|visible|nth-match|light|above|below|left-of|right-of|near|scope)\b")
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_ANCHORS = {r"\A": r"(?<![\s\S])", r"\Z": r"(?![\s\S])"}


class Target(Spec):
    """An element. A lone string is a test id. Text is literal and whole, except `has_text` and `has_not_text`."""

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
    parent: "Target | None" = None
    """An element whose parent it is. `in` and `frame` say where that is looked for."""
    any_: "Annotated[list[Target], Field(min_length=1)] | None" = Field(None, alias="any")
    """Several targets. It is whatever one of them finds, in the order of the page."""
    target: Text | None = None
    """The name of one of the plan's `targets`. Other keys beside it narrow that down."""
    with_: dict[str, Data] | None = Field(None, alias="with")
    """Values for the `params` of that named target."""
    has_text: TextMatch | None = None
    """Text that is anywhere inside it, in any letter case."""
    has_: "Target | None" = Field(None, alias="has")
    """An element that it holds."""
    has_not_text: TextMatch | None = None
    """Text that is nowhere inside it, in any letter case."""
    has_not: "Target | None" = None
    """An element that it does not hold."""
    visible: bool | Literal["any"] | None = None
    """Whether a person can see it. `false` lets `text`, `texts` and `count` read what is hidden, and `any` both."""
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
    _condition: str = ""  # a selector; with one, a role is also found where a screen reader is not told of it

    @model_validator(mode="before")
    @classmethod
    def _spell_out_a_name(cls, data: Any, info: ValidationInfo) -> Any:
        reading = info.context
        return spelled_out(data, reading.targets, reading.scope) if reading and reading.scope else data

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.name and not (self.role or self.target):
            raise ValueError("`name` goes with `role`", "name")
        if self.with_ is not None and not self.target:
            raise ValueError("`with` goes with `target`, or else belongs to the step", "with")
        for key in ("has", "has_not", "parent", "any"):
            for inner in as_list(getattr(self, self.keys()[key])):
                if isinstance(inner, Target) and (inner.is_page or inner.frame or inner.window):
                    message = f"`{key}` names an element in the same page, so `frame` and `window` stand beside it"
                    raise ValueError(message, key)
        narrowed = self.has_text or self.in_ or self.nth is not None or self.filters
        if self.is_page and (narrowed or not self.model_fields_set):
            raise ValueError(
                f"a target needs one of {', '.join(f'`{key}`' for key in (*FINDERS, 'parent', 'any', 'target'))}"
            )
        return self

    @property
    def is_page(self) -> bool:
        return all(getattr(self, key) is None for key in (*FINDERS, *_OF_OTHERS))

    @property
    def sources(self) -> "list[Target]":
        """The targets under `parent` and `any`, each in the place that this one names."""
        return [self.placed(it) for it in (*as_list(self.parent), *as_list(self.any_))]

    def placed(self, inner: "Target") -> "Target":
        """One of those, as a target of its own."""
        place = {"in_": self.placed(inner.in_)} if inner.in_ else {"in_": self.in_, "frame": self.frame}
        is_hidden = self.visible is False and inner.visible is None and any(inner is it for it in self.any_ or ())
        return inner.model_copy(update=place | {"window": self.its_window} | ({"visible": False} if is_hidden else {}))

    @property
    def filters(self) -> list[str]:
        return [key for key in _FILTERS if getattr(self, self.keys()[key]) is not None]

    @property
    def is_window(self) -> bool:
        return self.is_page and not self.frame

    @property
    def is_only_test_ids(self) -> bool:
        others = [getattr(self, key) for key in (*FINDERS[1:], *_OF_OTHERS, *MATCHES[1:], "frame", "has_", "has_not")]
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
        if self.is_page or self.visible in (False, "any"):
            return self
        seen = self.model_copy(update={key: it.seen() for key in ("has_", "has_not") if (it := getattr(self, key))})
        seen.parent = self.parent and self.parent.seen(itself=False)
        seen.any_ = self.any_ and [it.seen(itself=itself, or_empty=or_empty) for it in self.any_]
        if itself and self.visible is None and all(it.visible is not False for it in self.any_ or ()):
            seen._implied = "or empty" if or_empty else True
        return seen

    def where(self, condition: str, **changes: Any) -> Self:
        narrowed = self.model_copy(update=changes)
        narrowed._condition = condition
        return narrowed

    @property
    def visibility(self) -> bool | str | None:
        """As `hasVisibility` of `sight.cjs` takes it."""
        return self._implied if self.visible is None else None if self.visible == "any" else self.visible

    def __str__(self) -> str:
        parts = ((key, getattr(self, name)) for key, name in self.keys().items() if name != "offset")
        shown = [f"{key}: {_shown(it)}" for key, it in parts if it is not None]
        return (
            self.testid.equals if self.testid and self.testid.equals and len(shown) == 1 else f"{{{', '.join(shown)}}}"
        )

    def for_page_script(self) -> dict[str, Any] | None:
        """The target as `find.cjs` takes it, or None if only Playwright can find it."""
        others = {"in": self.in_, "has": self.has_, "has_not": self.has_not}
        others["parent"] = self.parent and self.placed(self.parent)
        order: dict[str, Any] = {key: other.for_page_script() for key, other in others.items() if other}
        choices = [self.placed(it).for_page_script() for it in self.any_ or ()]
        if self.frame or self.is_page or None in (*order.values(), *choices) or _PLAYWRIGHT_CSS.search(self.css or ""):
            return None
        order |= {"role": self.role, "css": self.css, "nth": self.nth, "any": choices or None}
        order |= {"visible": self.visibility, "checked": CHECKED.get(self.checked)}
        order["roles"] = self.role and ROLES
        for key in MATCHES:
            if (match := getattr(self, key)) is not None:
                order[key] = for_script(match)
        return {key: value for key, value in order.items() if value is not None}


Target.model_rebuild()  # once, or each step that holds it builds it again
WHOLE_PAGE = Target.model_construct()


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return json.dumps(value) if isinstance(value, bool) else str(value)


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
