"""Lets a released view gain fields that no released check can notice."""

from collections.abc import Iterable, Mapping
from typing import Any


class WithLaterFields(dict[str, Any]):
    """A mapping whose `later` fields are there only for whoever names them: a pick, a matcher or an expression.

    Whatever takes the mapping as a whole, such as `equals`, `golden`, `length` or `keys(@)`, sees the others alone.
    A copy loses the later fields, so make it last.
    """

    def __init__(self, fields: Mapping[str, Any], later: Iterable[str]) -> None:
        self.later = {name: fields[name] for name in later if name in fields}
        super().__init__((name, value) for name, value in fields.items() if name not in self.later)

    def __missing__(self, name: str) -> Any:
        return self.later[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.later

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name, self.later.get(name, default))


def field_names(mapping: dict[str, Any]) -> list[str]:
    """All that can be named in it."""
    return [*mapping, *(mapping.later if isinstance(mapping, WithLaterFields) else ())]
