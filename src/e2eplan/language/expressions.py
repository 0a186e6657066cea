"""`${{ … }}`: finds expressions in text, and evaluates them against the names in scope."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeGuard

from e2eplan.base.errors import Failure
from e2eplan.base.readings import Gap, Reading, derived, gathered, value_of
from e2eplan.base.source import Map, Template, as_text
from e2eplan.language.growth import Budget, size_of
from e2eplan.language.slips import Slips

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[{}]""", re.DOTALL)


@lru_cache(maxsize=4096)
def split(text: str) -> tuple[str, ...]:
    """Literal text and expressions in turn, starting and ending with text."""
    parts: list[str] = []
    done = 0
    while (start := text.find("${{", done)) >= 0:
        depth = 0
        for token in _TOKEN.finditer(text, start + 3):
            if not depth and text.startswith("}}", token.start()):
                break
            depth += {"{": 1, "}": -1}.get(token[0], 0)
        else:
            raise Failure("`${{` is never closed with `}}`")
        parts += [text[done:start], text[start + 3 : token.start()].strip()]
        done = token.start() + 2
    return (*parts, text[done:])


def bare(expression: str) -> str:
    """An `if` or `expr` without the `${{ }}` that people put around it from habit."""
    whole = re.fullmatch(r"\s*\$\{\{(.*)\}\}\s*", expression, re.DOTALL)
    return whole[1] if whole and "${{" not in whole[1] else str(expression)


def is_literal(value: Any) -> TypeGuard[str]:
    return isinstance(value, str) and not isinstance(value, Template)


def templates_in(value: Any) -> Iterator[Template]:
    if isinstance(value, Template):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from templates_in(key)
            yield from templates_in(item)
    elif isinstance(value, list):
        for item in value:
            yield from templates_in(item)


def expressions_in(value: Any) -> list[str]:
    return [part for template in templates_in(value) for part in split(template)[1::2]]


def names_in(value: Any) -> set[str]:
    """Those that its expressions need."""
    if not (expressions := expressions_in(value)):
        return set()
    from e2eplan.language.jinja import names_used

    return {path[0] for expression in expressions for path in names_used(expression)}


class _Values(ChainMap[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return value_of(super().__getitem__(name))


class Scope:
    """Names that expressions can see. What is saved outlives the flow or loop that saved it.

    In `shared` and `local`, a value that has a gap is a Reading. `names` has only the values.
    """

    def __init__(self, shared: dict[str, Any], local: Mapping[str, Any] | None = None) -> None:
        self.shared = shared
        self.local = dict(local or {})
        self.names = _Values(self.local, shared)

    def child(self, **names: Any) -> "Scope":
        return Scope(self.shared, {**self.local, **names})

    def save(self, name: str, value: Any) -> None:
        self.local.pop(name, None)
        self.shared[name] = value

    def evaluate(self, expression: str) -> Any:
        return self.read(expression).value

    def condition(self, expression: str) -> Reading:
        """For an `if`, which refuses text that says no."""
        return self.read(expression, is_condition=True)

    def read(self, expression: str, slips: Slips | None = None, *, is_condition: bool = False) -> Reading:
        from e2eplan.language import jinja  # costs start-up time that a plan without expressions need not pay

        try:
            return jinja.read(bare(expression), self.shared | self.local, slips or Slips(), is_condition=is_condition)
        except Failure as failure:
            failure.in_expression = True
            raise

    @property
    def _is_plain(self) -> bool:
        return not any(isinstance(it, Reading) for it in (self.shared | self.local).values())

    def gaps_in(self, written: Any) -> list[Gap]:
        """Those of the names that its expressions use. Nothing is evaluated."""
        if self._is_plain:
            return []
        from e2eplan.language.jinja import gaps_named

        return [gap for it in expressions_in(written) for gap in gaps_named(it, self.shared | self.local)]

    def with_gaps(self, value: Any, written: Any) -> Reading:
        """`value` is what `written` was expanded to. It gets the gaps of the names in that."""
        if self._is_plain:
            return Reading(value)
        sources = list(map(self.read, expressions_in(written)))
        if isinstance(written, Template) and split(written)[::2] == ("", ""):
            return replace(sources[0], value=value)
        if isinstance(written, list) and isinstance(value, list):
            return gathered(list(map(self.with_gaps, value, written)))
        if isinstance(written, dict) and isinstance(value, dict) and written.keys() == value.keys():
            return gathered({key: self.with_gaps(item, written[key]) for key, item in value.items()})
        return derived(value, sources)

    def expand(self, value: Any) -> Any:
        """`value` with every template in it replaced by its result."""
        budget, results, size = Budget(), [], 0

        def evaluate(expression: str) -> Any:
            nonlocal size
            results.append(result := self.evaluate(expression))
            try:
                budget.allow(size := size + size_of(result), results)
            except OverflowError as error:
                raise Failure(f"with `{expression}` filled in, {error}") from None
            return result

        return self._expand(value, evaluate)

    def _expand(self, value: Any, evaluate: Callable[[str], Any]) -> Any:
        if isinstance(value, Template):
            return self._render(value, evaluate)
        if isinstance(value, Map):
            expanded = Map(value.at, expanded=True)
            for key, item in value.items():
                name = as_text(self._expand(key, evaluate))
                expanded.put(name, self._expand(item, evaluate), value.key_at[key], value.value_at[key])
            return expanded
        if isinstance(value, dict):
            return {key: self._expand(item, evaluate) for key, item in value.items()}
        if isinstance(value, list):
            return [self._expand(item, evaluate) for item in value]
        return value

    def _render(self, template: Template, evaluate: Callable[[str], Any]) -> Any:
        try:
            parts = split(template)
            if len(parts) == 3 and not parts[0] and not parts[2]:
                return evaluate(parts[1])
            return "".join(as_text(evaluate(part)) if index % 2 else part for index, part in enumerate(parts))
        except Failure as failure:
            failure.at = failure.at or template.at
            raise
