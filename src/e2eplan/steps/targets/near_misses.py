"""What a person would take to be a target's element, though the target does not find that."""

import re
from collections.abc import Iterator

from e2eplan.apps.browser.slots import through_slots
from e2eplan.apps.core.spec import TextMatch
from e2eplan.base.spec import as_list
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.targets.target import Target

OF_AN_ERROR = re.compile(
    r"error|fail|alert-danger|could ?n.t|\bcan( ?no|\W)t\b|unable to|went wrong|fehler|erreur|错误|失败", re.IGNORECASE
)
_DECORATIONS = ("img", "none", "presentation", "separator", "generic")
_POPUPS = ("dialog", "alertdialog", "alert", "menu")
_ROWS = "self::li or self::tr or self::a or @role='listitem' or @role='row' or @role='option' or @role='treeitem'"
_NAMES = "self::button or self::label or self::nav or self::h1 or self::h2 or self::h3 or self::legend or @role='tab'"
_ICONS = r"[\s\u2190-\u2bff\ud800-\uf8ff\ufe0f]*"
# What makes a message of the words before it, as in "Error: disk full" or "Failed!". "Errors: 0" is none.
_GOES_ON = r"(?::(?!\s*\d+\s*$)|!|\.(?:\s|$)|\.\.\.|…|\s[-\u2013\u2014]\s)"

NearMiss = tuple[Target, str, str]  # with where it is found, and what to write if that is not meant


def near_misses(target: Target, context: StepContext) -> Iterator[NearMiss]:
    if target.visible is False or target.nth is not None:
        return
    for key, inners in (("parent", as_list(target.parent)), ("any_", target.any_ or [])):
        for other, where, cure in (miss for inner in inners for miss in near_misses(inner, context)):
            yield target.model_copy(update={key: other if key == "parent" else [other]}), where, cure
    if target.role and (role := target.role.lower()) not in _DECORATIONS:
        axis = "ancestor-or-self" if target.name or role in _POPUPS else "ancestor"
        unexposed = target.where(_xpath(f"{axis}::*[@aria-hidden='true']"))
        yield unexposed, "under `aria-hidden`, where a person still sees it", "`in` can name the dialog that is meant"
    if str(target) not in context.case.seen_targets:  # what the case has found whole is meant whole
        for key in ("text", "name", "label"):
            if (match := getattr(target, key)) and (words := match.equals) and words.strip():
                yield from _with_more(target, key, words, context)


def _with_more(target: Target, key: str, words: str, context: StepContext) -> Iterator[NearMiss]:
    pattern = r"\s+".join(map(re.escape, words.split()))
    cure = f"`{key}` matches whole, so use `matches` to say how much of it is meant"

    def where(condition: str, matches: str) -> Target:
        return target.where(condition, **{key: TextMatch.model_construct(matches=matches)})

    if key == "name" and (target.role or "").lower() == "row":
        in_cells = where(_xpath("count(*[normalize-space()]) > 1"), rf"(?:^|\s){pattern}(?:\s|$)")
        why = "a row's name is the text of all its cells, and `name` matches whole, so use `has_text` or `matches`"
        yield in_cells, f'in a row whose name contains "{words}"', why
    if key == "text":  # a row's text is a name, and no message
        longer = f'in a longer message that begins with "{words}"'
        yield where(_xpath(f"not(ancestor-or-self::*[{_ROWS}])"), f"^{_ICONS}{pattern}{_GOES_ON}"), longer, cure
        if OF_AN_ERROR.search(words) and _has_come_up(start := rf"{pattern}\s+[^\d\s]", context):
            yield where(_xpath(f"not(ancestor-or-self::*[{_ROWS} or {_NAMES}])"), f"^{_ICONS}{start}"), longer, cure
    alike = where(through_slots(reads_as=words, by=key), f"(?i){pattern}")
    yield alike, f'where "{words}" has an icon or another element beside it, or another letter case', cure


def _has_come_up(pattern: str, context: StepContext) -> bool:
    """By the last action. "Error reporting" may have been in the page all along."""
    return any(re.search(pattern, text) for text in context.window_app.new_texts.since(context.rest.last_action))


def _xpath(condition: str) -> str:
    return f"xpath=self::*[{condition}]"
