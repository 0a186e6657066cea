"""The parameters of a flow or a named target, and the values that `with` gives them."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any

from pydantic import WithJsonSchema

from e2eplan.base.errors import Failure, nearest, unknown
from e2eplan.base.source import Position, plain_data
from e2eplan.base.spec import as_list
from e2eplan.language.expressions import Scope
from e2eplan.steps.core.step import Name

Params = Annotated[
    list[Name | dict[Name, Any]] | dict[Name, Any],
    WithJsonSchema({"type": ["array", "object"], "title": "list or mapping"}),
]
"""As written: a name alone must be given, and one in a mapping has that default."""


def defaults_in(params: Any) -> dict[str, Any]:
    return {name: value for item in as_list(params) if isinstance(item, dict) for name, value in item.items()}


def names_in(params: Any) -> list[str]:
    return [str(name) for item in as_list(params) for name in (item if isinstance(item, dict) else [item])]


def param_misfits(owner: str, params: Any, given: Collection[str]) -> Iterator[tuple[str | None, str]]:
    """What is wrong with the names under `with`, each with the name at fault, unless it is a missing one."""
    names = names_in(params)
    extra = [name for name in given if name not in names]
    yield from ((name, unknown("param", name, names)) for name in extra)
    settled = {*given, *defaults_in(params), *(nearest(name, names) for name in extra)}
    yield from ((None, f"{owner} needs `{name}` under `with`") for name in names if name not in settled)


def scope_for(owner: str, params: Any, given: dict[str, Any], outer: Scope, at: Position | None) -> Scope:
    """It has the params and what the case has saved. A default may use those that are given, and earlier defaults."""
    for _, message in param_misfits(owner, params, given):
        raise Failure(message, at=at)
    scope = Scope(outer.shared, given)
    for name, default in defaults_in(params).items():
        if name not in given:
            scope.local[name] = plain_data(scope.expand(default))
    return scope
