"""What plans can name: steps, matchers, and kinds of app and of fixture."""

from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from typing import Any, TypeVar, cast

from e2eplan.base.spec import Spec

T = TypeVar("T", bound=type)


class Registry(Mapping[str, T]):
    """A built-in entry is imported when a plan first uses it, as making every model would be a fifth of a lint.

    A plugin's name always wins, so that a new built-in name breaks no plugin.
    """

    def __init__(self, what: str, modules: dict[str, str]) -> None:
        self._what = what
        self._modules = modules
        self._built_in: dict[str, T] = {}
        self.of_plugins: dict[str, T] = {}

    def add(self, name: str, entry: T) -> None:
        if self._modules.get(name) == entry.__module__:
            self._built_in[name] = entry
        elif name in self.of_plugins:
            raise ValueError(f"there is already {self._what} `{name}`")
        else:
            self.of_plugins[name] = entry

    def forget(self, modules: Collection[str]) -> None:
        self.of_plugins = {name: entry for name, entry in self.of_plugins.items() if entry.__module__ not in modules}

    def named_in(self, raw: Mapping[str, Any]) -> list[str]:
        """A word may be both a name and an option of another name, as plugins and releases cannot know each other."""
        names = [key for key in raw if key in self]
        for name in sorted(names, key=lambda name: name not in self.of_plugins) if len(names) > 1 else ():
            if cast("type[Spec]", self[name]).keys().keys() >= set(names):
                return [name]
        return names

    def __getitem__(self, name: str) -> T:
        if name in self.of_plugins:
            return self.of_plugins[name]
        if name not in self._built_in:
            import_module(self._modules[name])
        return self._built_in[name]

    def __contains__(self, name: object) -> bool:
        return name in self._modules or name in self.of_plugins

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules | self.of_plugins)

    def __len__(self) -> int:
        return len(self._modules | self.of_plugins)
