"""What the probes of elements share."""

import re
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import NotYet, WindowClosed
from e2eplan.base.readings import Gap, Reading, WiderText
from e2eplan.language.judgements import Missing
from e2eplan.language.matchers import Matchers
from e2eplan.language.slips import Slips
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Probe
from e2eplan.steps.targets.hints import left_out
from e2eplan.steps.targets.locators import locate
from e2eplan.steps.targets.missed_targets import check_for_slips
from e2eplan.steps.targets.reading import BY_SIGHT, not_one, note_absent, read_elements
from e2eplan.steps.targets.target import Target
from e2eplan.steps.targets.whole_window import in_the_whole_window

_NORMALISED = "each run of white space is read as one space; `value`, or `state` with `innerText`, keeps the lines"
_IN_PART = Gap("an editor has only a part of its text in the page; check what the app saves or sends instead")


class _Look(NamedTuple):
    """What the last read found, beside its value."""

    found_nothing: bool = False
    has_closed: bool = False  # its window
    lost: str = ""  # why what it found is lost on a person


class ElementProbe(Probe):
    """Reads one fact of each element, by a reader of `read.cjs`, and makes the probe's value from those."""

    needs = "window"
    reading: ClassVar[str]
    lacking: ClassVar[str] = ""  # what to say of an element for which the reader gives null
    searches: ClassVar[bool] = False  # it tells whether something is there, which needs the whole window
    proving: ClassVar[str] = ""  # the reader for a claim that it is shown, which also says why it is lost on a person
    _look: _Look = _Look()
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
        is_plain = self._reads_whole or self.checks_absence or self.target.visible is False or not self.demands().given
        proving = "" if is_plain else self.proving
        reading = "whole" if self._reads_whole else proving or self.reading
        try:
            facts = await read_elements(self.target, reading, context)
        except WindowClosed:
            if not (self.always_exists and self.checks_absence and self.target.its_window):
                raise
            self._look = _Look(has_closed=True)
            return self.combined([], context)
        is_lost = proving and facts and all(lost for _, lost in facts)
        self._look = _Look(found_nothing=not facts, lost=facts[0][1] if is_lost else "")
        if proving:
            facts = [fact for fact, _ in facts]
        if self._reads_whole:
            facts = [Reading(shown, wider=(WiderText(shown, whole),) * (shown != whole)) for shown, whole in facts]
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
        if self._look.has_closed or not (self.searches or (self._look.found_nothing and self.has("exists"))):
            return reading
        reads_text = self.reading == "words" and not self._look.found_nothing
        wide = self.model_copy()
        wide._reads_whole = self.reading == "words"
        return await in_the_whole_window(wide, reading, context, reads_text=reads_text)

    def held(self, context: StepContext) -> None:
        if self._look.lost:
            raise NotYet("did not hold", [f"{self.argument} is there, but it is {self._look.lost}"])
        if self._look.found_nothing and self.demands().given:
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
        is_absent = reading.value is self.absent_if and not self._look.has_closed
        return await in_the_whole_window(self, reading, context, reads_text=False) if is_absent else reading

    def explained(self, miss: NotYet, context: StepContext) -> NotYet:
        if self.given or miss.compared is None:
            return miss
        if self._look.found_nothing and self.verb != "hidden":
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
