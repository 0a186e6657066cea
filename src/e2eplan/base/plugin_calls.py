"""Calls a method that a plugin wrote, so that a mistake in it is named, with its file and line."""

import inspect
import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.python_code import failure_in

T = TypeVar("T")
_WANTED = {bool: "True or False", dict: "a dict"}


class PluginCall:
    def __init__(self, owner: str, holder: object, name: str) -> None:
        self._what = f"`{name}` of {owner}"
        self._method: Callable[..., Any] = getattr(holder, name)

    def mistake(self, words: str, line: int | None = None) -> Failure:
        code = self._code
        place = f" ({Path(code.co_filename).name}:{line or code.co_firstlineno})" if code else ""
        return Failure(f"{self._what}{place} {words}")

    def plain(self, wanted: type[T], *arguments: Any) -> T:
        with self._explained():
            result = self._method(*arguments)
        return self._checked(result, wanted)

    async def awaited(self, wanted: type[T], *arguments: Any, **named: Any) -> T:
        with self._explained():
            if not inspect.isawaitable(pending := self._method(*arguments, **named)):
                raise self.mistake("must be an `async def`")
            result = await pending
        return self._checked(result, wanted)

    @property
    def _code(self) -> Any:
        """None for a method of our own."""
        is_ours = str(getattr(self._method, "__module__", "")).startswith("e2eplan.")
        return None if is_ours else getattr(inspect.unwrap(self._method), "__code__", None)

    def _checked(self, result: Any, wanted: type[T]) -> T:
        if isinstance(result, wanted):
            return result
        got = reprlib.repr(result)
        if inspect.iscoroutine(result):
            result.close()  # or Python would warn of it
            got = "a coroutine, which nothing awaits"
        raise self.mistake(f"must return {_WANTED.get(wanted, f'a `{wanted.__name__}`')}, but returned {got}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (Failure, Blocked):
            raise
        except (Exception, SystemExit) as error:
            if code := self._code:
                cause = failure_in(Path(code.co_filename), error)
                failure = self.mistake(f"raised {cause.message}", cause.at.line if cause.at else None)
                failure.details = cause.details
                raise failure from None
            if isinstance(error, NotImplementedError):
                raise self.mistake("is not written") from None
            raise
