"""`pick`: JMESPath, made strict so that a misspelt field cannot pass for an empty one."""

from functools import lru_cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.visitor import TreeInterpreter

from e2eplan.base.errors import Failure, NotYet, unknown
from e2eplan.base.partial_text import joined_text, whole_of
from e2eplan.language.compare import shortened
from e2eplan.language.derived_text import searchable_json
from e2eplan.language.doubts import (
    Doubt,
    note_abridged,
    note_key,
    note_latest,
    note_list,
    note_not_found,
    note_not_in_json,
    note_types,
    why_not_in_json,
)
from e2eplan.language.growth import Budget, size_of


class Missing:
    """A subject that is not there, which is not the same as null. `why` is told to the user."""

    def __init__(self, why: str) -> None:
        self.why = why


_FUNCTIONS: Any = jmespath.functions.Functions()


@lru_cache(maxsize=1024)
def parse_pick(pick: str) -> Any:
    try:
        tree = jmespath.compile(pick).parsed
        _check_functions(tree)
    except (JMESPathError, RecursionError) as error:
        raise ValueError(f"bad pick `{pick}`: {str(error).splitlines()[0].removesuffix(', for expression:')}") from None
    return tree


def _check_functions(node: Any) -> None:
    if isinstance(node, dict):
        known = jmespath.functions.Functions.FUNCTION_TABLE
        if node["type"] == "function_expression" and node["value"] not in known:
            raise JMESPathError(unknown("function", node["value"], known))
        for child in node["children"]:
            _check_functions(child)


def _last_of(node: Any) -> Any:
    while node["type"] in ("pipe", "subexpression") or (
        node["type"] in ("and_expression", "or_expression") and node["children"][-1]["type"] != "field"
    ):
        node = node["children"][-1]
    return node


def filters_each_item(pick: str) -> bool:
    """Whether the result has a filtered list for each item of an outer one, as that of `users[*].tags[?…]` has."""
    node = _last_of(parse_pick(pick))
    while node["type"].endswith("projection"):
        if (node := _last_of(node["children"][1]))["type"] == "filter_projection":
            return True
    return False


def outcome_of(pick: str) -> str:
    """The type of the node that makes the pick's result, such as `comparator` or `filter_projection`."""
    node = _last_of(parse_pick(pick))
    return "comparator" if node["type"] == "not_expression" else str(node["type"])


class _Watchful(TreeInterpreter):
    def __init__(self, subject: Any, denying: bool) -> None:
        super().__init__()
        self._denying = denying
        self._owner: Any = None  # of the `json` that was read last, until the next field is
        self.not_in_json: str | None = None
        self._subject = [subject]
        self._budget = Budget()
        self.found: set[int] = set()
        self.lacked: dict[int, tuple[str, dict[str, None]]] = {}
        self.last_was_there = False

    def visit_field(self, node: Any, value: Any) -> Any:
        note_abridged(value, relied_on=False)
        if node["value"] == "json":
            self.not_in_json = self.not_in_json or why_not_in_json(value)
        elif value is None:
            self.not_in_json = self.not_in_json or why_not_in_json(self._owner, node["value"])
        self._owner = value if node["value"] == "json" else None
        self.last_was_there = isinstance(value, dict) and node["value"] in value
        if value is not None:
            note_key(node["value"], value if isinstance(value, dict) else {}, id(node))
        if self.last_was_there:
            self.found.add(id(node))
            return value[node["value"]]
        if value is not None:
            fields = self.lacked.setdefault(id(node), (node["value"], {}))[1]
            fields.update(dict.fromkeys(value if isinstance(value, dict) else ()))
        return None

    def visit_index(self, node: Any, value: Any) -> Any:
        note_list(value, id(node))
        self.last_was_there = isinstance(value, list) and -len(value) <= node["value"] < len(value)
        return value[node["value"]] if self.last_was_there else None

    def visit_comparator(self, node: Any, value: Any) -> Any:
        self._budget.check_time()
        sides = [self.visit(child, value) for child in node["children"]]
        wanted = 0 if node["children"][0]["type"] == "literal" else 1
        note_types(sides[wanted], sides[1 - wanted], repr(node["children"][1 - wanted]))
        known = [{"type": "literal", "value": side} for side in sides]
        return super().visit_comparator(node | {"children": known}, value)

    def visit_projection(self, node: Any, value: Any) -> Any:
        return self._or_missing(super().visit_projection(self._on_a_list(node, value), value))

    def visit_filter_projection(self, node: Any, value: Any) -> Any:
        listed = self._on_a_list(node, value)
        try:
            result = super().visit_filter_projection(listed, value)
        except (JMESPathError, TypeError) as error:
            # A negative would take this for a miss, though another item may fit.
            words = f"the filter cannot be applied to each item: {shortened(str(error), 200)}"
            note_latest(id(node), Doubt("wrong-type", lambda: words) if self._denying else None)
            raise
        note_latest(id(node), None)
        return self._or_missing(result)

    def visit_flatten(self, node: Any, value: Any) -> Any:
        return super().visit_flatten(self._on_a_list(node, value), value)

    def visit_multi_select_list(self, node: Any, value: Any) -> Any:
        return self._budget.spend(super().visit_multi_select_list(node, value), self._subject)

    def visit_multi_select_dict(self, node: Any, value: Any) -> Any:
        return self._budget.spend(super().visit_multi_select_dict(node, value), self._subject)

    def visit_function_expression(self, node: Any, value: Any) -> Any:
        arguments = [self.visit(child, value) for child in node["children"]]
        # JMESPath knows a mapping by the name of its type, and a `tree` has a type of its own.
        arguments = [dict(each) if isinstance(each, dict) else each for each in arguments]
        if node["value"] == "join" and len(arguments) == 2 and isinstance(arguments[1], list):
            self._budget.allow(size_of(arguments[0]) * len(arguments[1]), self._subject)
        if node["value"] == "contains" and len(arguments) == 2 and isinstance(arguments[0], list):
            for item in arguments[0]:
                note_types(arguments[1], item, "contains")
        if node["value"] in ("length", "ends_with") and arguments:
            note_abridged(arguments[0], relied_on=False)
        result = _FUNCTIONS.call_function(node["value"], arguments)
        if node["value"] == "contains" and not result and self._denying:
            arguments[0] = whole_of(arguments[0])
            result = _FUNCTIONS.call_function("contains", arguments)
        if node["value"] == "contains" and not result:
            note_not_found(arguments[0], relied_on=False)
        if node["value"] == "to_string":
            result = searchable_json(arguments[0], result)
        return self._budget.spend(joined_text(*arguments) if node["value"] == "join" else result, self._subject)

    def _on_a_list(self, node: Any, value: Any) -> Any:
        """The node with its first child worked out. JMESPath yields null, with no word, if that is no list."""
        first, *others = node["children"]
        note_list(listed := self.visit(first, value), id(node))
        return node | {"children": [{"type": "literal", "value": listed}, *others]}

    def _or_missing(self, result: Any) -> Any:
        self.last_was_there = result is not None
        return result


def apply_pick(pick: str, subject: Any, *, strict: bool = True, denying: bool = False) -> Any:
    """The picked part, or a Missing. When strict, a field that none of the objects has raises NotYet.

    `denying` says that the plan wants the pick to find nothing.
    """
    if isinstance(subject, Missing):
        return subject
    reader = _Watchful(subject, denying)
    try:
        result = reader.visit(parse_pick(pick), subject)
    except (JMESPathError, TypeError) as error:
        raise NotYet(f"pick `{pick}`: {error}") from None
    except (OverflowError, RecursionError) as error:
        raise Failure(f"pick `{pick}`: {error}") from None
    for node, (name, fields) in reader.lacked.items():
        if strict and node not in reader.found:
            raise NotYet(f"pick `{pick}`: {unknown('field', name, fields)}")
    note_not_in_json(reader.not_in_json if denying else None, relied_on=not result)
    return Missing(f"pick `{pick}` found nothing") if result is None and not reader.last_was_there else result
