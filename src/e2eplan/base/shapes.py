"""What lint may know of the values that a field of a built-in view can have."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from e2eplan.base.errors import unknown

_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS")  # `fetch` sends any other as it is written


class Never(NamedTuple):
    why: str
    meant: str | None = None  # a plan that names this as well only allows for both spellings
    certain: bool = True

    @property
    def rule(self) -> str:
        return "impossible-value" if self.certain else "unlikely-value"


Values = Callable[[str], Never | None]
"""Says why a field never has that text."""


class Fields(dict[str, Any]):
    """The shape of a mapping, of which some fields can have only certain values."""

    def __init__(self, names: Iterable[str], **values: Values) -> None:
        super().__init__(dict.fromkeys(names))
        self.known = values


def shape_of_field(shape: dict[str, Any], name: str) -> Any:
    return (isinstance(shape, Fields) and shape.known.get(name)) or shape.get(name)


def among(what: str, choices: Iterable[str]) -> Values:
    def never(text: str) -> Never | None:
        meant = next((choice for choice in choices if text and choice.startswith(text.lower())), None)
        return None if text in choices else Never(unknown(what, text, choices), meant)

    return never


def http_method(text: str) -> Never | None:
    if text == (meant := text.upper()):
        return None
    return Never(f"a method is in capitals; write `{meant}`", meant, meant in _METHODS)


def http_path(text: str) -> Never | None:
    if "?" in text:
        return Never(f"`path` has no query, so it is never `{text}`; the parameters are under `query`")
    return (
        None if text.startswith(("/", "*")) else Never(f"`path` starts with `/`, so it is never `{text}`", f"/{text}")
    )
