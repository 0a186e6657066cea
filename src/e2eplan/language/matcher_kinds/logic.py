"""Matchers that are made of others."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from e2eplan.base.readings import Reading
from e2eplan.language.judge import LINES, applied, judged, lines_of
from e2eplan.language.judgements import Judgement, Judging, Unfit, all_of, any_of, doubts_of
from e2eplan.language.matchers import Matcher, Matchers, matcher

_ITEMS_SHOWN = 10


@matcher
class Not(Matcher):
    """Matchers of which none may hold."""

    key = "not"
    expected: Matchers
    nests = "value"
    words = ("{it:denied}", "{it:matchers}")

    @property
    def denies(self) -> bool:
        return not all(it.denies and not isinstance(it, Every) for it in self.expected.each)

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        # Beside `equals`, a negative can only be there to tell two types apart.
        return judged(self.expected, subject, replace(judging, negative=not judging.beside.has("equals")), _denied)[1]


def _denied(inner: Matcher, subject: Reading, judging: Judging) -> Judgement:
    def denied(one: Matcher) -> Judgement:
        if why := one.idle_failure(subject):
            return Judgement(False, [why], doubts_of(subject))
        judgement = applied(one, subject, judging).negated()
        if not judgement.seen and not isinstance(judgement.raised, Unfit):
            judgement.lines = [one.denial(subject)]
        return judgement

    each = list(map(denied, inner.under_not()))
    return replace(all_of(each), lines=dict.fromkeys(line for it in each if not it.seen for line in it.lines))


class _OfItems(Matcher):
    expected: Matchers
    takes = (list,)
    nests = "items"

    def items(self, subject: Reading, judging: Judging, lines: list[str]) -> Iterator[Judgement]:
        """An item of the wrong kind only fails, unless all are. Adds to `lines` why each does not hold."""
        unfit = []
        for index, item in enumerate(subject.items()):
            _, judgement = judged(self.expected, item, judging)
            if not judgement.seen and len(lines) < LINES:
                lines += [f"[{index}] {line}" for line in lines_of(judgement)]
            if isinstance(judgement.raised, Unfit):
                unfit.append(judgement)
            else:
                yield judgement
        if unfit and len(unfit) == len(subject.value):
            doubts = (*doubts_of(subject), *all_of(unfit).doubts)
            yield replace(unfit[0], lines=lines[:_ITEMS_SHOWN], doubts=doubts)
        else:
            yield from (Judgement(False, doubts=it.doubts) for it in unfit)


@matcher
class Some(_OfItems):
    """Matchers that hold for at least one item of the list."""

    key = "some"
    finds = True
    words = ("has an item that {it:matchers}", "has no item that {it:matchers}")
    demand = "have an item that fits"

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        lines: list[str] = []
        count, unread = len(self.taken(subject.value)), doubts_of(subject, "if there is one")
        judgement = any_of(chain(self.items(subject, judging, lines), [Judgement(False, doubts=unread)]))
        if not isinstance(judgement.raised, Unfit):
            lead = f"none of the {count} items fits:" if count else "the list is empty"
            judgement.lines, judgement.raised = [lead, *lines[:_ITEMS_SHOWN]], None
        return judgement


@matcher
class Every(_OfItems):
    """Matchers that hold for every item of the list, which must not be empty."""

    key = "every"
    words = ("is a list in which every item {it:matchers}", "has an item that {it:denied}")
    demand = "have only items that fit"

    @property
    def denies(self) -> bool:
        return True  # no item is otherwise

    def judge(self, subject: Reading, judging: Judging) -> Judgement:
        lines: list[str] = []
        unread = doubts_of(subject, "if all do")
        if not self.taken(subject.value):
            return Judgement(False, ["the list is empty"], unread)
        each = self.items(subject, judging, lines)
        judgement = all_of(chain(each, [Judgement(True, doubts=unread)]))
        for _ in each:  # a failure shows more than the first item
            if len(lines) >= LINES:
                break
        return judgement if isinstance(judgement.raised, Unfit) else replace(judgement, lines=lines, raised=None)

    def idle_failure(self, subject: Reading) -> str | None:
        return "the list is empty" if subject.value == [] else None
