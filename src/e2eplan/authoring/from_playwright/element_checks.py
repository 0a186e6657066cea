"""Turns the assertions and waits on a locator or a page into probes."""

import json
from typing import Any

from e2eplan.authoring.from_playwright.journal import Entry, Unconvertible, is_json
from e2eplan.authoring.from_playwright.locators import Keys, Targets, window_of
from e2eplan.authoring.from_playwright.texts import (
    escaped,
    hold_on_text,
    is_pattern,
    matchers_for_text,
    pick_of,
    squeezed,
)

_IS_DRAWN = "element.checkVisibility({visibilityProperty: true}) && element.getBoundingClientRect().width > 0"
_OF_THE_PAGE = {"toHaveTitle": "document.title", "toHaveURL": "location.href"}
_SWITCHED_BY = {
    "toBeVisible": "visible",
    "toBeAttached": "attached",
    "toBeChecked": "checked",
    "toBeEnabled": "enabled",
}
_WAITED_FOR = {"visible": "toBeVisible", "hidden": "toBeHidden", "attached": "toBeAttached"}


def _unless(negated: bool, matchers: Keys) -> Keys:
    return {"not": matchers} if negated else matchers


def _without_spaces(text: str) -> str:
    return squeezed(text).replace(" ", "")


class ElementChecks:
    def __init__(self, targets: Targets) -> None:
        self._targets = targets

    def count(self, entry: Entry) -> Keys:
        """Playwright counts what is hidden too."""
        return {"count": self._targets.every(entry, visible="any")}

    def state(self, entry: Entry, code: str) -> Keys:
        return {"state": code, "at": self._targets.one(entry)}

    def of_state(self, entry: Entry, method: str, *, holds: bool) -> Keys:
        """For the assertions that take no expected value."""
        one = self._targets.one
        match method:
            case "toBeVisible" | "toBeHidden" if holds != (method == "toBeVisible"):
                return {"hidden": self._targets.every(entry)}
            case "toBeVisible" | "toBeHidden":
                if any(not (it.visible or it.is_passing) for it in entry.facts.elements[:1]):  # as if transparent
                    return self.state(entry, _IS_DRAWN) | {"equals": True}
                return {"visible": one(entry)}
            case "toBeAttached":
                return self.count(entry) | ({"gte": 1} if holds else {"equals": 0})
            case "toBeEnabled" | "toBeDisabled":
                return {"enabled" if holds == (method == "toBeEnabled") else "disabled": one(entry)}
            case "toBeChecked" | "toBeFocused" | "toBeInViewport":
                verb = "showing" if method == "toBeInViewport" else method.removeprefix("toBe").lower()
                return {verb: one(entry)} | ({} if holds else {"equals": False})
            case "toBeEditable":
                return self.state(entry, "element.matches(':read-write, select:enabled')") | {"equals": holds}
            case "toBeEmpty":
                code = "(element.matches('input, textarea') ? element.value : element.textContent).trim()"
                return self.state(entry, code) | _unless(not holds, {"equals": ""})
        raise Unconvertible(f"no probe is like `{method}`")

    def of_wait(self, entry: Entry) -> Keys:
        state = entry.options.get("state", "attached" if entry.method == "elementHandle" else "visible")
        holds = (state != "detached") != entry.failed
        return self.of_state(entry, _WAITED_FOR.get(state, "toBeAttached"), holds=holds)

    def of_text(self, entry: Entry, matchers: Keys, otherwise: str) -> Keys:
        """The probe `text`, if these matchers hold on what that reads and it leaves out nothing that they deny."""
        for element in entry.facts.elements[:1]:
            reads_all = _without_spaces(element.text) == _without_spaces(element.content)
            if element.visible and hold_on_text(matchers, element.text) and (reads_all or "not" not in matchers):
                return {"text": self._targets.one(entry)}
        return self.state(entry, otherwise)

    def of_texts(self, entry: Entry) -> tuple[Keys, list[str]]:
        """The probe `texts`, and what it read."""
        elements = entry.facts.elements
        if not entry.facts.links or entry.links[-1].count != len(elements) or not all(it.visible for it in elements):
            raise Unconvertible("`texts` reads only what is visible")
        return {"texts": self._targets.every(entry)}, [element.text for element in elements]

    def _of_having_text(self, entry: Entry, *, negated: bool) -> Keys:
        expected, whole = entry.args[0], entry.method == "toHaveText"
        if isinstance(expected, list):  # no matcher takes a list of patterns, so the texts must stay as they were
            probe, texts = self.of_texts(entry)
            return probe | {"equals": texts}
        code = f"element.{'innerText' if entry.options.get('useInnerText') else 'textContent'}"
        if isinstance(expected, str):
            expected, code = squeezed(expected), rf"{code}.replace(/\u200b/g, '').replace(/\s+/g, ' ').trim()"
            for element in entry.facts.elements[:1] if whole and not negated else ():
                if element.visible and _without_spaces(element.text) == _without_spaces(expected):
                    expected = element.text  # `text` puts a space between blocks
        ignore_case = bool(entry.options.get("ignoreCase"))
        matchers = _unless(negated, matchers_for_text(expected, whole=whole, ignore_case=ignore_case))
        return self.of_text(entry, matchers, code) | matchers

    def of_attribute(self, entry: Entry, name: str, matchers: Keys | None, *, negated: bool) -> Keys:
        probe = {"attributes": self._targets.one(entry)}
        if matchers is None:
            return probe | _unless(negated, {"contains": name})
        if negated:  # it also holds if there is no such attribute
            return self.state(entry, f"element.getAttribute({json.dumps(name)}) ?? ''") | {"not": matchers}
        return probe | {"pick": pick_of(name)} | matchers

    def of_assertion(self, entry: Entry) -> Keys:
        method, negated = entry.method, entry.negated != entry.failed
        first, second, *_ = *entry.args, None, None

        def exactly(expected: Any) -> Keys:
            if not (is_pattern(expected) or isinstance(expected, str)):
                raise Unconvertible(f"no matcher is like this `{method}`")
            return matchers_for_text(expected, whole=True, ignore_case=bool(entry.options.get("ignoreCase")))

        match method:
            case "toHaveText" | "toContainText":
                return self._of_having_text(entry, negated=negated)
            case "toHaveCount":
                return self.count(entry) | _unless(negated, {"equals": first})
            case "toHaveValue":
                return {"value": self._targets.one(entry)} | _unless(negated, exactly(first))
            case "toHaveValues" if is_json(first):
                return {"value": self._targets.one(entry)} | _unless(negated, {"equals": first})
            case "toHaveAttribute":
                has_value = isinstance(second, str) or is_pattern(second)
                return self.of_attribute(entry, first, exactly(second) if has_value else None, negated=negated)
            case "toHaveClass" | "toHaveId":
                return self.of_attribute(entry, method.removeprefix("toHave").lower(), exactly(first), negated=negated)
            case "toContainClass" if isinstance(first, str):
                each = [rf"(^|\s){escaped(name)}(\s|$)" for name in first.split()]
                pattern = each[0] if len(each) == 1 else "^" + "".join(f"(?=.*{one})" for one in each)
                return self.of_attribute(entry, "class", {"matches": pattern}, negated=negated)
            case "toHaveCSS":
                code = f"getComputedStyle(element).getPropertyValue({json.dumps(first)})"
                return self.state(entry, code) | _unless(negated, exactly(second))
            case "toHaveJSProperty" if is_json(second):
                return self.state(entry, f"element.{first}") | _unless(negated, {"equals": second})
            case "toHaveTitle" | "toHaveURL":
                return {"state": _OF_THE_PAGE[method], **window_of(entry)} | _unless(negated, exactly(first))
        if method == "toBeChecked" and "indeterminate" in entry.options:
            code = "element.indeterminate || element.ariaChecked === 'mixed'"
            return self.state(entry, code) | {"equals": entry.options["indeterminate"] != negated}
        if entry.options.keys() - {"timeout", _SWITCHED_BY.get(method)}:
            raise Unconvertible(f"no probe is like this `{method}`")
        return self.of_state(entry, method, holds=entry.options.get(_SWITCHED_BY.get(method, ""), True) != negated)
