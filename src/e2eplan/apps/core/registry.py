"""The registry of the kinds of app, and which of them a plan means."""

from typing import Any, TypeVar

from e2eplan.apps.core.spec import AppSpec
from e2eplan.base.errors import Failure, Problem, unknown
from e2eplan.base.registry import Registry
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import NamesInScope, check, resolve

_PACKAGES = {
    "electron": "electron",
    "executable": "electron",
    "web": "browser",
    "stdio": "rpc",
    "terminal": "terminal",
    "websocket": "rpc",
}
APPS: Registry[type[AppSpec]] = Registry(
    "an app of the kind", {kind: f"e2eplan.apps.{package}.spec" for kind, package in _PACKAGES.items()}
)
A = TypeVar("A", bound=type[AppSpec])


def app(spec: A) -> A:
    """Registers a kind of app under its `kind`."""
    if getattr(spec, "kind", None) not in spec.keys() or not hasattr(spec, "runs_as"):  # noqa: SIM118
        raise ValueError(f"`{spec.__name__}` needs `runs_as`, and a `kind` that is the name of one of its fields")
    APPS.add(spec.kind, spec)
    return spec


def _one_kind() -> str:
    return f"an app has exactly one of {', '.join(f'`{kind}`' for kind in APPS)}"


def kind_of(raw: Any) -> type[AppSpec] | None:
    named = APPS.named_in(raw) if isinstance(raw, dict) else []
    return APPS[named[0]] if len(named) == 1 else None


def check_app(raw: Any, at: Position) -> list[Problem]:
    if not isinstance(raw, Map):
        return [Problem(at, "invalid", _one_kind())]
    if (kind := kind_of(raw)) is None:
        keys = {key for spec in APPS.values() for key in spec.keys()}  # noqa: SIM118
        strange = [Problem(raw.key_at[key], "unknown-key", unknown("key", key, keys)) for key in raw.keys() - keys]
        return strange or [Problem(at, "invalid", _one_kind())]
    for key in raw.keys() - kind.keys():
        if owners := [f"`{spec.kind}`" for spec in APPS.values() if key in spec.keys()]:  # noqa: SIM118
            return [Problem(raw.key_at[key], "invalid", f"`{key}` is only for a {' or '.join(owners)} app")]
    return check(kind, raw, at)[1]


def resolve_app(raw: Map, scope: NamesInScope) -> AppSpec:
    if (kind := kind_of(raw)) is None:
        raise Failure(_one_kind(), at=raw.at)
    spec: AppSpec = resolve(kind, raw, raw.at, scope)
    return spec
