"""What plans can name: steps, and kinds of fixture."""

from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from typing import TypeVar

T = TypeVar("T", bound=type)


class Registry(Mapping[str, T]):
    """A built-in entry is imported when a plan first uses it, as making every model would be a fifth of a lint."""

    def __init__(self, what: str, modules: dict[str, str]) -> None:
        self._what = what
        self._modules = dict(modules)
        self._entries: dict[str, T] = {}

    def add(self, name: str, entry: T) -> None:
        if name in self._entries or self._modules.setdefault(name, entry.__module__) != entry.__module__:
            raise ValueError(f"there is already {self._what} `{name}`")
        self._entries[name] = entry

    def forget(self, modules: Collection[str]) -> None:
        for name in [name for name, module in self._modules.items() if module in modules]:
            del self._modules[name], self._entries[name]

    def __getitem__(self, name: str) -> T:
        if name not in self._entries:
            import_module(self._modules[name])
        return self._entries[name]

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)
