"""Makes claims of the assertions that a test ends with. Earlier ones are about moments that may pass."""

from itertools import groupby, takewhile
from typing import Any

from e2eplan.authoring.from_playwright.flows import unused
from e2eplan.authoring.from_playwright.journal import Test, TitledStep
from e2eplan.authoring.from_playwright.locators import Keys
from e2eplan.authoring.from_playwright.outline import is_in_a_helper
from e2eplan.authoring.from_playwright.transcript import Item
from e2eplan.steps.engine.wording import check_in_words


def _contradicts(earlier: Keys, later: Keys) -> bool:
    """Whether the test has watched something change."""
    (verb, target), (other_verb, other) = next(iter(earlier.items())), next(iter(later.items()))
    is_absence = [it.get("equals") == 0 or "hidden" in it for it in (earlier, later)]
    is_same_value = (verb, earlier.get("pick")) == (other_verb, later.get("pick"))
    is_implied = earlier.keys() & {"gt", "gte", "lt", "lte"}  # by the pin that follows it
    differs = is_same_value and not is_implied and earlier.get("equals") != later.get("equals")
    return target == other and (is_absence[0] != is_absence[1] or differs)


def _may_be_claimed(item: Item) -> bool:
    return bool(item.keys) and "save" not in item.keys and not item.entry.tries and not item.is_before_launch


def _claimed(items: list[Item], test: Test) -> range:
    """If its body has no assertion, one of a hook will do, or else a wait."""
    able = [item for item in reversed(items) if _may_be_claimed(item)]
    asserting = [item for item in able if item.assertion]
    own = [item for item in asserting if item.entry.began <= test.body_ended]
    if not (ends := own or asserting or [item for item in able if item.is_probe and "windows" not in item.keys]):
        return range(0)
    last = items.index(ends[0])

    def belongs(index: int) -> bool:
        item, later = items[index], items[index + 1 : last + 1]
        is_of_a_flow = is_in_a_helper(item) and not is_in_a_helper(items[last])
        is_check = item.assertion is not None and item.is_probe and _may_be_claimed(item)
        return is_check and not is_of_a_flow and not any(_contradicts(item.keys, it.keys) for it in later)

    return range(last - len(list(takewhile(belongs, reversed(range(last))))), last + 1)


def _words_of(item: Item) -> str | None:
    """The assertion's own message, or the title of its outermost step."""
    titles = [part.title for part in item.entry.path if isinstance(part, TitledStep)]
    return (item.assertion and item.assertion.message) or next(iter(titles), None)


def _lasting(item: Item, passing: list[Item]) -> Keys:
    """A toast may be gone when the app is at rest. So a step reads it, and the claim is about what that has read."""
    (verb, _), *others = item.keys.items()
    if (
        verb not in ("visible", "text")
        or "not" in item.keys
        or not any(it.is_passing for it in item.entry.facts.elements)
    ):
        return item.keys
    name = f"message_{item.entry.start}"
    matchers = {key: it for key, it in others if key not in ("within", "app")} or {"equals": True}
    item.step = item.keys | matchers | {"save": name}
    passing.append(item)
    return {"expr": name} | matchers


def take_claims(items: list[Item], test: Test) -> list[Any]:
    """Takes them out of the items. Where steps follow a claim, a `verify` is left in its place."""
    claimed, claims, verifying = _claimed(items, test), list[Keys](), []
    passing: list[Item] = []
    for words, run in groupby(items[claimed.start : claimed.stop], lambda item: _words_of(item) or id(item)):
        first, *rest = run
        that = words if isinstance(words, str) else check_in_words(first.step)
        claim = {"that": f"{that.removesuffix('.')}.", "expect": [_lasting(item, passing) for item in (first, *rest)]}
        if claimed.stop < len(items):
            name = unused("outcome", (it["name"] for it in claims))
            claim = {"name": name} | claim
            verifying.append(Item(first.entry.model_copy(update={"path": []}), {"verify": name}))
        claims.append(claim)
    items[claimed.start : claimed.stop] = [*passing, *verifying]
    return claims or ["The test asserts nothing that a probe can check."]
