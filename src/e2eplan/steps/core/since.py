"""`since`: only what is new since a probe's value was saved."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

from e2eplan.base.errors import Failure
from e2eplan.base.readings import Gap, Reading, derived, reading_of, value_of
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Name, Probe

T = TypeVar("T")


class Since(Probe):
    since: Name | None = None
    """The name under which an earlier such probe saved its value. This one yields only what is new since then."""
    keys_of_expressions = ("if", "since")

    def _earlier(self, kind: type[T], context: StepContext) -> T:
        earlier = context.scope.read(self.since or "")
        if not isinstance(earlier.value, kind):
            raise Failure(f"`{self.since}` must be the whole value of an earlier `{self.verb}`", at=self.at("since"))
        for gap in earlier.gaps if kind is list else ():  # an item that was not read then would seem to be new
            raise Failure("cannot be told", [f"there is no telling what is new, as {gap.why}"], self.at("since"))
        return earlier.value

    def new_items(self, items: list[Any], context: StepContext) -> list[Any]:
        return without(items, self._earlier(list, context)) if self.since else items

    def new_text(self, text: Any, context: StepContext) -> Any:
        if not (self.since and isinstance(value_of(text), str)):
            return text
        now, before = reading_of(text), self._earlier(str, context)
        if now.value.startswith(before):
            return derived(now.value[len(before) :], [now])
        # Several files have grown, or one was begun anew, and may then have repeated a line.
        lines, old = now.value.splitlines(keepends=True), before.splitlines(keepends=True)
        lost = [Gap(f"the log no longer has all that it had in `{self.since}`")] if without(old, lines) else []
        new: Reading = derived("".join(without(lines, old)), [now])
        return new.lacking(*lost)


def without(items: Iterable[T], earlier: Iterable[Any]) -> list[T]:
    """Each earlier item takes out only one that is equal to it."""
    left, new = Counter(map(_identity, earlier)), []
    for item in items:
        left[key := _identity(item)] -= 1
        if left[key] < 0:
            new.append(item)
    return new


def _identity(item: Any) -> str:
    return repr(sorted(it.items()) if isinstance(it := value_of(item), dict) else it)
