"""`pick`: JMESPath, made strict so that a misspelt field cannot pass for an empty one."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.visitor import TreeInterpreter

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.readings import Gap, Reading, derived, gathered, reading_of, unescaped, value_of
from e2eplan.language.compare import is_number, shortened, show
from e2eplan.language.doubts import Doubt, slip
from e2eplan.language.growth import Budget, size_of
from e2eplan.language.judgements import Missing, Unfit, doubts_of_sameness
from e2eplan.language.slips import Slips, form_with, kind_of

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


def says_absent(pick: str) -> bool:
    """Whether the pick is true for what is absent, as `!error` and ``length(@) == `0` `` are."""
    node = _last_of(parse_pick(pick))
    if node["type"] != "comparator":
        return bool(node["type"] == "not_expression")
    is_empty = any(it["type"] == "literal" and not it["value"] for it in node["children"])
    return node["value"] in ("lt", "lte") or (node["value"], is_empty) in (("eq", True), ("ne", False))


def goes_by_place(pick: str) -> bool:
    """Whether it names entries by their place in the whole list, as `requests[-1].user` does."""
    kinds, waiting = set(), [parse_pick(pick)]
    while waiting:
        kinds.add((node := waiting.pop())["type"])
        if node["type"] not in ("index", "slice"):
            waiting += node["children"][:1] if node["type"].endswith("projection") else node["children"]
    return "filter_projection" not in kinds and not kinds.isdisjoint(("index", "slice"))


def _given(node: Any, *values: Any) -> Any:
    """The node with its first children worked out."""
    return node | {"children": [*({"type": "literal", "value": it} for it in values), *node["children"][len(values) :]]}


class _Picker(TreeInterpreter):
    """Each value that it passes on is plain, or a Reading if it has a gap. So a gap goes wherever its part goes."""

    def __init__(self, subject: Any, slips: Slips, denying: bool) -> None:
        super().__init__()
        self._slips = slips
        self._denying = denying
        self._owner: Any = None  # of the `json` that was read last, until the next field is
        self._subject = [subject]
        self._budget = Budget()
        self.form_field: str | None = None
        self.looked_into: list[Gap] = []
        self.found: set[int] = set()
        self.lacked: dict[int, tuple[str, dict[str, None]]] = {}
        self.last_was_there = False

    def _nothing_in(self, owner: Any) -> Any:
        self.looked_into += (gaps := owner.gaps if isinstance(owner, Reading) else ())
        return Reading(None, tuple(gap.derived() for gap in gaps)) if gaps else None

    def visit_field(self, node: Any, owner: Any) -> Any:
        name, value = node["value"], value_of(owner)
        if value is None:
            self.form_field = self.form_field or form_with(self._owner, name)
        self._owner = value if name == "json" else None
        self.last_was_there = isinstance(value, dict) and name in value
        if value is not None:
            self._slips.key(name, value if isinstance(value, dict) else {}, id(node))
        if self.last_was_there:
            self.found.add(id(node))
            return value[name] if value is owner else owner.part(name).lean
        if value is not None:
            fields = self.lacked.setdefault(id(node), (name, {}))[1]
            fields.update(dict.fromkeys(value if isinstance(value, dict) else ()))
        return self._nothing_in(owner)

    def visit_index(self, node: Any, owner: Any) -> Any:
        index, value = node["value"], value_of(owner)
        self.last_was_there = self._is_list(owner, node) and -len(value) <= index < len(value)
        if not self.last_was_there:
            return self._nothing_in(owner)
        return value[index] if value is owner else owner.at_index(index).lean

    def visit_slice(self, node: Any, owner: Any) -> Any:
        if not isinstance(value_of(owner), list):
            return self._nothing_in(owner)
        return self._list(super().visit_slice(node, _items(owner)), (gap.derived() for gap in reading_of(owner).gaps))

    def visit_flatten(self, node: Any, value: Any) -> Any:
        if not self._is_list(owner := self.visit(node["children"][0], value), node):
            return self._nothing_in(owner)
        items, gaps = [], list(reading_of(owner).gaps)
        for item in _items(owner):
            is_list = isinstance(value_of(item), list)
            items += _items(item) if is_list else [item]
            if isinstance(item, Reading):
                gaps += (_of_entries(gap) for gap in item.gaps if is_list or gap.lacks == "value")
        return self._list(items, gaps)

    def visit_projection(self, node: Any, value: Any) -> Any:
        owner = self.visit(node["children"][0], value)
        return self._projected(node, owner, is_fit=self._is_list(owner, node))

    def visit_value_projection(self, node: Any, value: Any) -> Any:
        owner = self.visit(node["children"][0], value)
        return self._projected(node, owner, is_fit=isinstance(value_of(owner), dict))

    def visit_filter_projection(self, node: Any, value: Any) -> Any:
        owner = self.visit(node["children"][0], value)
        try:
            result = self._projected(node, owner, is_fit=self._is_list(owner, node))
        except (JMESPathError, TypeError) as error:
            # A negative would take this for a miss, though another item may fit.
            doubt = slip("wrong-type", f"the filter cannot be applied to each item: {shortened(str(error), 200)}")
            self._slips.doubts.replace(self._slips.at, id(node), doubt if self._denying else None)
            raise
        self._slips.doubts.replace(self._slips.at, id(node), None)
        return result

    def _projected(self, node: Any, owner: Any, *, is_fit: bool) -> Any:
        """An item that is left out may belong there, if what was asked of it has a gap."""
        _, projection, *conditions = node["children"]
        results, gaps = [], list(reading_of(owner).gaps)
        for item in _items(owner) if is_fit else ():
            passes = self.visit(conditions[0], item) if conditions else True
            result = self.visit(projection, item) if _is_true(value_of(passes)) else None
            if isinstance(passes, Reading):
                gaps += map(_of_entries, passes.gaps)
            if value_of(result) is not None:
                results.append(result)
            elif result is not None:
                gaps += map(_of_entries, result.gaps)
        self.last_was_there = is_fit
        return self._list(results, gaps) if is_fit else self._nothing_in(owner)

    def _list(self, items: list[Any], gaps: Iterable[Gap]) -> Any:
        return gathered(items).lacking(*gaps).lean

    def _is_list(self, owner: Any, node: Any) -> bool:
        """JMESPath yields null, with no word, for what is no list."""
        value = value_of(owner)

        def words() -> str:
            return f"the pick needs a list where there is {kind_of(value)}: {show(value, 80)}"

        if value is not None:
            self._slips.note(("list", id(node)), None if isinstance(value, list) else Doubt("wrong-type", words))
        return isinstance(value, list)

    def visit_multi_select_list(self, node: Any, value: Any) -> Any:
        return value if value_of(value) is None else self._built(super().visit_multi_select_list(node, value))

    def visit_multi_select_dict(self, node: Any, value: Any) -> Any:
        return value if value_of(value) is None else self._built(super().visit_multi_select_dict(node, value))

    def _built(self, parts: Any) -> Any:
        self._budget.spend((reading := gathered(parts)).value, self._subject)
        return reading.lean

    def visit_not_expression(self, node: Any, value: Any) -> Any:
        operand = reading_of(self.visit(node["children"][0], value))
        return Reading(super().visit_not_expression(_given(node, operand.value), None), _of_truth(operand)).lean

    def visit_and_expression(self, node: Any, value: Any) -> Any:
        return self._either(node, value, decisive=False)

    def visit_or_expression(self, node: Any, value: Any) -> Any:
        return self._either(node, value, decisive=True)

    def _either(self, node: Any, value: Any, *, decisive: bool) -> Any:
        first = reading_of(self.visit(node["children"][0], value))
        is_decided, gaps = _is_true(first.value) is decisive, _of_truth(first)
        if is_decided and not gaps:
            return first.lean
        second = reading_of(self.visit(node["children"][1], value))
        if _is_true(second.value) is decisive and not second.gaps and isinstance(second.value, bool):
            gaps = ()  # whatever the first is
        if not isinstance(second.value, bool):  # had the first come out otherwise, it would be another value
            gaps = tuple(gap._replace(lacks="value") for gap in gaps)
        return (first if is_decided and gaps else second.lacking(*gaps)).lean

    def visit_comparator(self, node: Any, value: Any) -> Any:
        self._budget.check_time()
        sides = [self.visit(child, value) for child in node["children"]]
        index = 0 if node["children"][0]["type"] == "literal" else 1
        wanted, actual = sides[index], sides[1 - index]
        if not isinstance(actual, Reading) or not actual.gaps:
            path, ordered = repr(node["children"][1 - index]), node["value"] not in ("eq", "ne")
            self._slips.types(value_of(wanted), value_of(actual), path, ordered=ordered)
        result = super().visit_comparator(_given(node, *map(value_of, sides)), None)
        if not isinstance(wanted, Reading):
            if not isinstance(actual, Reading):
                return result
            is_same = wanted == actual.value
            if node["value"] in ("eq", "ne") and not doubts_of_sameness(wanted, actual, is_same=is_same):
                return result
        return derived(result, map(reading_of, sides)).lean

    def visit_function_expression(self, node: Any, value: Any) -> Any:
        name, given = node["value"], [reading_of(self.visit(child, value)) for child in node["children"]]
        # JMESPath knows a mapping by the name of its type, and a `tree` has a type of its own.
        arguments = [dict(it.value) if isinstance(it.value, dict) else it.value for it in given]
        if name == "join" and len(arguments) == 2 and isinstance(arguments[1], list):
            self._budget.allow(size_of(arguments[0]) * len(arguments[1]), self._subject)
        result = self._budget.spend(_FUNCTIONS.call_function(name, arguments), self._subject)
        if name == "contains":
            return self._contained(given[0], given[1], found=result)
        if name in ("length", "keys", "type"):  # these do not look into the items
            is_text = arguments[0] and isinstance(arguments[0], str)  # what did not decode still has its length
            given = [Reading(None, tuple(gap for gap in given[0].gaps if gap.may_be or not is_text))]
        if name == "reverse" and isinstance(result, list):
            return self._list(_items(given[0])[::-1], given[0].gaps)
        if name == "to_string" and not isinstance(arguments[0], str):
            return derived(result, [*given, unescaped(Reading(result))]).lean
        return derived(result, given).lean

    def _contained(self, owner: Reading, sought: Reading, *, found: bool) -> Any:
        for item in owner.value if isinstance(owner.value, list) else ():
            self._slips.types(sought.value, item, "contains")
        wider = owner.wider if isinstance(owner.value, str) else ()
        if self._denying and any(sought.value in it.whole and sought.value not in it.shown for it in wider):
            return True
        gaps = [*owner.all_gaps, *sought.all_gaps, *(gap for it in wider for gap in it.gaps)]
        return Reading(found).lacking(*(it.derived() for it in gaps if not found or it.lacks == "value")).lean


def _items(owner: Any) -> list[Any]:
    if isinstance(owner, Reading):
        return [item.lean for item in owner.items()]
    return list(owner.values() if isinstance(owner, dict) else owner)


def _is_true(value: Any) -> bool:
    """As JMESPath has it, where 0 is true."""
    return bool(value) or is_number(value)


def _of_entries(gap: Gap) -> Gap:
    return Gap(gap.why, gap.kind, "entries")


def _of_truth(operand: Reading) -> tuple[Gap, ...]:
    """What is there in part is not empty."""
    is_sure = operand.value and not isinstance(operand.value, bool)
    return tuple(gap.derived() for gap in operand.gaps if not is_sure)


def apply_pick(pick: str, subject: Reading, slips: Slips, *, strict: bool = True, denying: bool = False) -> Reading:
    """The picked part, or a Missing. When strict, a field that none of the objects has raises Unfit.

    `denying` says that the plan wants the pick to find nothing.
    """
    if isinstance(subject.value, Missing):
        return subject
    picker = _Picker(subject.value, slips, denying)
    try:
        result = reading_of(picker.visit(parse_pick(pick), subject.lean))
    except (JMESPathError, TypeError) as error:
        raise Unfit(f"pick `{pick}`: {error}", picker.looked_into) from None
    except (OverflowError, RecursionError) as error:
        raise Failure(f"pick `{pick}`: {error}") from None
    for node, (name, fields) in picker.lacked.items():
        if strict and node not in picker.found:
            raise Unfit(f"pick `{pick}`: {unknown('field', name, fields)}", picker.looked_into)
    slips.form(picker.form_field if denying else None)
    if result.value is None and not picker.last_was_there:
        return Reading(Missing(f"pick `{pick}` found nothing"), result.gaps)
    return result
