"""Makes one flow of all the calls of a helper that did the same, with a param for whatever differed."""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from e2eplan.authoring.from_playwright.outline import Call
from e2eplan.authoring.from_playwright.texts import Expression
from e2eplan.base.source import values_in

_FIXED = ("use", "app", "start", "stop", "pick", "as", "process", "within", "stays", "retry")
_PARAM_FOR = {
    **dict.fromkeys(("has_text", "has_not_text", "text", "with", "contains"), "text"),
    "equals": "expected",
    "matches": "pattern",
    "css": "selector",
    "group": "title",
    "nth": "index",
    **dict.fromkeys(("eval", "state"), "code"),
    **dict.fromkeys(("write", "copy", "to", "file"), "path"),
    **{key: key for key in ("name", "label", "placeholder", "tooltip", "role")},
    "press": "keys",
}
_PARAM_NAMES = {*_PARAM_FOR.values(), "arguments"}


def slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text))
    return "-".join(words).lower()


def unused(name: str, taken: Iterable[str], joint: str = "-") -> str:
    numbered = (f"{name}{joint}{number}" for number in itertools.count(2))
    return next(itertools.filterfalse(set(taken).__contains__, itertools.chain([name], numbered)))


def _slots(value: Any, key: str = "") -> Iterator[tuple[Any, Any, str]]:
    """Each holder of a scalar that may differ between calls, with its key or index, and the nearest key."""
    for at, item in value.items() if isinstance(value, dict) else enumerate(value):
        name = at if isinstance(at, str) else key
        if isinstance(item, dict | list):
            yield from _slots(item, name)
        elif item is not None and name not in _FIXED and not (name == "visible" and item in (True, False, "any")):
            yield value, at, name


def _shape(steps: list[Any]) -> str:
    copy = json.loads(json.dumps(steps))
    for holder, at, _ in list(_slots(copy)):
        holder[at] = ""
    return json.dumps(copy)


def _ready_calls(value: Any) -> Iterator[tuple[list[Any], int]]:
    """Where the calls are that hold no other."""
    for at, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        inner = list(_ready_calls(item.steps if isinstance(item, Call) else item))
        yield from inner or ([(value, at)] if isinstance(item, Call) else [])


def extract_flows(cases: list[Any], taken: Iterable[str]) -> dict[str, Any]:
    """Puts a `use` in the place of each call, from the innermost outwards."""
    flows: dict[str, Any] = {}
    while places := list(_ready_calls(cases)):
        alike: dict[tuple[str, str, str], list[tuple[list[Any], int]]] = defaultdict(list)
        for holder, at in places:
            call = holder[at]
            if len(call.steps) == 1 and "group" in call.steps[0]:  # the flow's name says as much as its title
                call.steps = call.steps[0]["do"]
            alike[call.name, call.file, _shape(call.steps)].append((holder, at))
        for (helper, _, _), its in sorted(alike.items(), key=lambda pair: -len(pair[1])):
            name = unused(slug(helper) or "helper", [*taken, *flows])
            flows[name], givens = _flow_of([holder[at].steps for holder, at in its])
            for (holder, at), given in zip(its, givens, strict=True):
                holder[at] = {"use": name} | ({"with": given} if given else {})
    return flows


def _common_function(codes: list[str]) -> str:
    """Up to its arguments, if each of these calls the same one."""
    function, opening, _ = codes[0].partition("${{")[0].rpartition(")(")
    is_common = all(code.startswith(function + opening) and code.endswith(")") for code in codes)
    return function + opening if is_common else ""


def _flow_of(calls: list[list[Any]]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    params: dict[str, str] = {}  # by the values that it takes
    givens: list[dict[str, Any]] = [{} for _ in calls]
    for slots in list(zip(*map(_slots, calls), strict=True)):
        values = [holder[at] for holder, at, _ in slots]
        if len(set(map(repr, values))) > 1:
            holder, at, key = slots[0]
            kept = _common_function(values) if key in ("eval", "state") else ""
            values = [value[len(kept) : -1] for value in values] if kept else values
            stem = re.sub(r"_\d+$", "", key)
            wanted = "arguments" if kept else _PARAM_FOR.get(stem, stem if stem in _PARAM_NAMES else "item")
            param = params.setdefault(repr(values), unused(wanted, params.values(), "_"))
            for given, value in zip(givens, values, strict=True):
                given[param] = value
            holder[at] = Expression(f"{kept}${{{{ {param} }}}}{')' * bool(kept)}")
    return ({"params": list(params.values())} if params else {}) | {"steps": calls[0]}, givens


def flows_used(value: Any, flows: dict[str, Any]) -> set[str]:
    names = [it["use"] for it in values_in(value) if isinstance(it, dict) and it.get("use") in list(flows)]
    return {used for name in names for used in (name, *flows_used(flows[name], flows))}
