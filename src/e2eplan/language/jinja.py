"""The sandboxed Jinja in which expressions run."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, partial, wraps
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from e2eplan.base import limits
from e2eplan.base.errors import Blocked, Failure, NotYet, unknown
from e2eplan.base.readings import Gap, Reading, derived, reading_of, unescaped, value_of
from e2eplan.language.compare import show
from e2eplan.language.doubts import slip
from e2eplan.language.growth import FORESEEN, Budget
from e2eplan.language.secrets import Secrets
from e2eplan.language.slips import Slips

# These build text or lists of any size from one number, or take quadratic time.
_GROWING_FILTERS = ("center", "indent", "batch", "slice", "wordwrap", "pprint", "striptags", "urlize")
_GROWING_METHODS = {
    *("center", "ljust", "rjust", "zfill", "expandtabs", "to_bytes", "format", "format_map"),
    *("encode", "translate", "fromkeys", "striptags"),
}
_COMPARISONS = ("eq", "equalto", "==", "ne", "!=", "in")
_SAYS_NO = ("false", "no", "off", "0", "null", "none")


@dataclass
class _Evaluation:
    slips: Slips
    sources: list[Reading]  # what the result is made from
    is_condition: bool = False
    budget: Budget = field(default_factory=Budget)
    only_found: bool = True  # each comparison was an `in` that found what it sought


_NOW: ContextVar[_Evaluation] = ContextVar("evaluation")  # Jinja's hooks have no argument that could carry it


class _UnsetSecret(Blocked, jinja2.TemplateRuntimeError):
    pass


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "%", "+"])

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Mapping):
            return self.getitem(obj, attribute)
        if attribute in _GROWING_METHODS:
            return self.unsafe_undefined(obj, attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Secrets) and argument not in obj:
            return self.undefined(hint=f"the secret {argument} is not set; export it", exc=_UnsetSecret)
        if isinstance(obj, Mapping):
            _NOW.get().slips.key(argument, obj)
            return obj[argument] if argument in obj else self.undefined(hint=unknown("field", argument, obj))
        return self.getattr(obj, argument) if isinstance(argument, str) else super().getitem(obj, argument)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        return _within_budget(operator, lambda: self.binop_table[operator](left, right), (left, right), {})

    def call(self, context: Any, function: Any, /, *args: Any, **named: Any) -> Any:
        work = partial(super().call, context, function, *args, **named)
        if isinstance(function, jinja2.Undefined) or not hasattr(function, "__self__"):
            return _within_budget("", work, args, named)
        name, owner = function.__name__, function.__self__
        return _within_budget(name, work, (*args, owner) if name == "join" else (owner, *args), named)


def _within_budget(name: str, work: Callable[[], Any], args: tuple[Any, ...], named: dict[str, Any]) -> Any:
    budget, inputs = _NOW.get().budget, (*args, *named.values())
    if name in FORESEEN:
        with suppress(TypeError, AttributeError):  # the call itself says better what is wrong with its arguments
            budget.allow(FORESEEN[name](*args, **named), inputs)
    result = budget.spend(work(), inputs)
    if name == "tojson":
        _NOW.get().sources.append(unescaped(Reading(str(result))))
    return result


def _without_guessing(convert: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja's `int` and `float` take "3 errors" or "1,200" for 0."""

    def converted(value: Any, *args: Any, **named: Any) -> Any:
        has_number = isinstance(value, str) and re.search("(?<![A-Za-z0-9])0*[1-9]", value)
        if has_number and not args and "default" not in named and convert(value, None, **named) is None:
            raise jinja2.UndefinedError(f"{show(value, 80)} is not just a number; take the rest off, as with `replace`")
        return convert(value, *args, **named)

    return converted


def _is_none(value: Any) -> bool:
    words = "`is not none` also holds for a value that is not there; ask `is defined` first"
    _NOW.get().slips.note("none", slip("absent-key", words) if isinstance(value, jinja2.Undefined) else None)
    return value is None


def _budgeted(name: str, function: Any) -> Callable[..., Any]:
    own = int(hasattr(function, "jinja_pass_arg"))  # Jinja's context comes first

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        return _within_budget(name, partial(function, *args, **named), args[own:], named)

    return call


def _built(value: Any) -> Any:
    return _NOW.get().budget.spend(value, value.values() if isinstance(value, dict) else value)


def _compared(test: str, actual: Any, wanted: Any) -> bool:
    """One of `_COMPARISONS`, which tells what it compared."""
    now = _NOW.get()
    if test != "in":
        now.only_found = False
        now.slips.types(wanted, actual)
        return bool(actual != wanted if test in ("ne", "!=") else actual == wanted)
    is_found = actual in wanted
    now.only_found &= is_found
    if isinstance(wanted, Mapping) and isinstance(actual, str):
        now.slips.misspelling(actual, wanted)
    elif isinstance(wanted, list | tuple):
        for item in wanted:
            now.slips.types(actual, item)
    elif isinstance(wanted, str) and not is_found:
        texts = [it for source in now.sources for it in source.wider if it.shown == wanted or actual not in it.shown]
        now.sources += [Reading(None, it.gaps) for it in texts if it.gaps]
        if any(actual in it.whole for it in texts):
            now.slips.near_miss("preview", f"`{actual}` is in a part of the logged value that its text leaves out")
    return is_found


def _tested(value: Any) -> Any:
    if isinstance(value, str) and _NOW.get().is_condition and value.strip().lower() in _SAYS_NO:
        cure = "compare it with the text that you mean, as in `== 'true'`"
        raise Failure(f"`if` got the text {show(value)}, and any text would count as true; {cure}")
    return value


def _operands(node: nodes.Node) -> list[nodes.Node]:
    """What `and`, `or` and `not` join into the whole expression."""
    if isinstance(node, nodes.And | nodes.Or | nodes.Not):
        return [operand for child in node.iter_child_nodes() for operand in _operands(child)]
    return [node]


class _Compiler(CodeGenerator):
    """Shows us what no hook of the sandbox sees: lists, mappings and `~` for the budget, comparisons and conditions."""

    _conditions: frozenset[int] = frozenset()  # the ids of nodes

    def visit(self, node: nodes.Node, *args: Any, **named: Any) -> None:
        if isinstance(node, nodes.Assign):  # Jinja compiles an expression as one assignment
            self._conditions = frozenset(map(id, _operands(node.node)))
        if id(node) in self._conditions:
            self._conditions -= {id(node)}
            self.write("environment.tested(")
            self.visit(node, *args, **named)
            self.write(")")
        elif isinstance(node, nodes.Concat):
            self.write("''.join(map(str, ")
            self.visit(nodes.List(node.nodes), *args, **named)
            self.write("))")
        elif isinstance(node, nodes.Compare) and len(node.ops) == 1 and node.ops[0].op in (*_COMPARISONS, "notin"):
            test = node.ops[0].op
            self.write("(not environment.compared('in', " if test == "notin" else f"(environment.compared({test!r}, ")
            self.visit(node.expr, *args, **named)
            self.write(", ")
            self.visit(node.ops[0].expr, *args, **named)
            self.write("))")
        elif isinstance(node, nodes.List | nodes.Tuple | nodes.Dict):
            self.write("environment.built(")
            super().visit(node, *args, **named)
            self.write(")")
        else:
            super().visit(node, *args, **named)


_SANDBOX = _Sandbox(undefined=jinja2.StrictUndefined, optimized=False)
_SANDBOX.globals = {"range": _SANDBOX.globals["range"], "dict": dict, "null": None}
for _name in _GROWING_FILTERS:
    del _SANDBOX.filters[_name]
_SANDBOX.filters |= {name: _without_guessing(_SANDBOX.filters[name]) for name in ("int", "float")}
_SANDBOX.tests["none"] = _is_none
_SANDBOX.filters = {name: _budgeted(name, function) for name, function in _SANDBOX.filters.items()}
_SANDBOX.tests = {name: _budgeted("", function) for name, function in _SANDBOX.tests.items()}
_SANDBOX.tests |= {name: _budgeted("", partial(_compared, name)) for name in _COMPARISONS}
_SANDBOX.code_generator_class = _Compiler
_SANDBOX.extend(built=_built, compared=_compared, tested=_tested)


@lru_cache(maxsize=4096)
def _parsed(expression: str) -> nodes.Node:
    parser = Parser(_SANDBOX, expression, state="variable")
    tree = parser.parse_expression()
    if not parser.stream.eos:
        parser.fail(f"unexpected `{parser.stream.current}`")
    return tree


@lru_cache(maxsize=4096)
def names_used(expression: str) -> tuple[tuple[str, ...], ...]:
    """Each name that the expression needs, with the fields read from it. Raises Failure if it is not valid."""
    if len(expression) > limits.EXPRESSION_CHARACTERS:
        raise Failure(f"the expression is longer than {limits.EXPRESSION_CHARACTERS:,} characters")
    try:
        return tuple(path for path in _paths(_parsed(expression)) if path[0] not in _SANDBOX.globals)
    except jinja2.TemplateSyntaxError as error:
        raise Failure(f"bad expression `{expression.strip()}`: {error.message}") from None
    except RecursionError:
        raise Failure("the expression is nested too deeply") from None


def _paths(node: nodes.Node) -> list[tuple[str, ...]]:
    if isinstance(node, nodes.Name):
        return [(node.name,)]
    if isinstance(node, nodes.Getattr) and isinstance(node.node, nodes.Name | nodes.Getattr):
        inner = _paths(node.node)
        return [(*inner[0], node.attr)] if _is_chain(node) else inner
    if isinstance(node, nodes.Filter | nodes.Test):
        kind, known = ("filter", _SANDBOX.filters) if isinstance(node, nodes.Filter) else ("test", _SANDBOX.tests)
        if node.name not in known:
            raise Failure(unknown(kind, node.name, known))
        if node.name in ("default", "d", "defined", "undefined"):
            return [path for argument in node.args for path in _paths(argument)]
    return [path for child in node.iter_child_nodes() for path in _paths(child)]


def _is_chain(node: nodes.Node) -> bool:
    return _is_chain(node.node) if isinstance(node, nodes.Getattr) else isinstance(node, nodes.Name)


@lru_cache(maxsize=4096)
def _compiled(expression: str) -> Callable[..., Any]:
    names_used(expression)
    return _SANDBOX.compile_expression(expression, undefined_to_none=False)


def _part_named(node: nodes.Node, names: Mapping[str, Any]) -> Reading | None:
    """The reading of a name, or of a part of it such as `sent.calls[0]`. None for any other expression."""
    if isinstance(node, nodes.Name):
        return reading_of(names.get(node.name))
    if isinstance(node, nodes.Getattr):
        key: Any = node.attr
    elif isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const | nodes.Neg):
        key = node.arg.value if isinstance(node.arg, nodes.Const) else _negative(node.arg)
    else:
        return None
    if key is None or (owner := _part_named(node.node, names)) is None:
        return None
    if owner.is_plain:
        return owner
    if isinstance(owner.value, list) and isinstance(key, int) and -len(owner.value) <= key < len(owner.value):
        return owner.at_index(key)
    return owner.part(key) if isinstance(owner.value, dict) and key in owner.value else None


def _negative(node: nodes.Neg) -> int | None:
    return -it if isinstance(it := getattr(node.node, "value", None), int) else None


def _sources(node: nodes.Node, names: Mapping[str, Any]) -> list[Reading]:
    if part := _part_named(node, names):
        return [part]
    return [source for child in node.iter_child_nodes() for source in _sources(child, names)]


def _is_a_find(node: nodes.Node, result: bool) -> bool:
    """Whether the result only says that an `in` has found something."""
    if isinstance(node, nodes.Not):
        return _is_a_find(node.node, not result)
    if isinstance(node, nodes.And | nodes.Or):
        return _is_a_find(node.left, result) and _is_a_find(node.right, result)
    return isinstance(node, nodes.Compare) and [it.op for it in node.ops] == ["in" if result else "notin"]


def _gaps_that_decide(tree: nodes.Node, names: Mapping[str, Any], now: _Evaluation) -> list[Gap]:
    """Those under a condition. Had it come out otherwise, the result would be another one altogether."""
    inner = [tree, *tree.find_all((nodes.CondExpr, nodes.Compare))]
    conditions = [it.test for it in inner if isinstance(it, nodes.CondExpr) and not isinstance(it.test, nodes.Compare)]
    conditions += [it for it in inner if isinstance(it, nodes.Compare) and not now.only_found]
    return [gap._replace(lacks="value") for it in conditions for part in _sources(it, names) for gap in part.all_gaps]


def gaps_named(expression: str, names: Mapping[str, Any]) -> list[Gap]:
    return [gap for source in _sources(_parsed(expression), names) for gap in source.all_gaps]


def _says_absent(node: nodes.Node) -> bool:
    """Whether it is true for what is absent, as `x not in y` and `y | length == 0` are."""
    if isinstance(node, nodes.Not):
        return not _says_absent(node.node)
    if isinstance(node, nodes.And | nodes.Or):
        return _says_absent(node.left) or _says_absent(node.right)
    if not isinstance(node, nodes.Compare):
        return False
    test, other = node.ops[0].op, node.ops[0].expr
    is_empty = not getattr(other, "value", getattr(other, "items", True))
    return test in ("notin", "lt", "lteq") or (test, is_empty) in (("eq", True), ("ne", False))


def _goes_by_place(tree: nodes.Node) -> bool:
    """Whether it names entries by their place in a list, which is another one in a wider view."""
    whole = nodes.Tuple([tree], "load")  # `find_all` looks only below a node
    has_index = any(not isinstance(getattr(it.arg, "value", 0), str) for it in whole.find_all(nodes.Getitem))
    return has_index or any(it.name in ("first", "last") for it in whole.find_all(nodes.Filter))


def read(expression: str, names: Mapping[str, Any], slips: Slips, *, is_condition: bool = False) -> Reading:
    """The result has the gaps of whatever it names, so no operation can drop one. `names` may hold readings."""
    result, tree = _read(expression, names, slips, is_condition), _parsed(expression)
    wide = {name: it for name, *_ in names_used(expression) if isinstance(it := names.get(name), Reading) and it.views}
    is_find = isinstance(result.value, bool) and not isinstance(tree, nodes.Name) and result.value != _says_absent(tree)
    if not wide or is_find or _goes_by_place(tree):
        return result

    def read_with(name: str, view: Reading) -> Reading:
        return _read(expression, {**names, name: view}, Slips(), is_condition)

    return result.with_views(view for name, it in wide.items() for view in it.in_each_view(partial(read_with, name)))


def _read(expression: str, names: Mapping[str, Any], slips: Slips, is_condition: bool) -> Reading:
    compiled, tree = _compiled(expression), _parsed(expression)
    sources = [part for source in _sources(tree, names) for part in source.throughout() if not part.is_plain]
    value = _evaluated(expression, compiled, names, now := _Evaluation(slips, sources, is_condition))
    if named := _part_named(tree, names):
        return Reading(value, named.gaps, named.wider, named.parts)
    if isinstance(value, bool) and _is_a_find(tree, value):
        return Reading(value, tuple(gap for it in sources for gap in it.gaps if gap.lacks == "value"))
    deciding = _gaps_that_decide(tree, names, now) if sources and not isinstance(value, bool) else ()
    return derived(value, (Reading(None, it.gaps, it.wider) for it in sources)).lacking(*deciding)


def _evaluated(expression: str, compiled: Callable[..., Any], names: Mapping[str, Any], now: _Evaluation) -> Any:
    _NOW.set(now)
    try:
        return _settled(compiled({name: value_of(value) for name, value in names.items()}))
    except (Failure, Blocked):
        raise
    except jinja2.UndefinedError as error:
        raise NotYet(f"in `{expression.strip()}`: {error.message}") from None
    except Exception as error:  # whatever the user's expression does wrong
        raise Failure(f"in `{expression.strip()}`: {error}") from None


def _settled(value: Any) -> Any:
    """Plain data: lazy results are read out, and an undefined value anywhere inside raises."""
    if isinstance(value, jinja2.Undefined):
        value._fail_with_undefined_error()
    if isinstance(value, Mapping):
        return {key: _settled(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_settled(item) for item in value]
    if callable(value):
        raise TypeError("the result is a function; call it with ()")
    return value
