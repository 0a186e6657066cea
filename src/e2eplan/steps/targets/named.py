"""Named targets: what `{target: NAME, with: {…}}` stands for."""

from collections.abc import Mapping
from typing import Any

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Map, as_text, plain_data
from e2eplan.language.expressions import Scope
from e2eplan.steps.core.params import scope_for

_PLACES = {"frame", "window", "offset"}


def has_params(written: Any) -> bool:
    """Whether it is written as `{params: …, target: …}`, and not as the target itself."""
    return isinstance(written, dict) and ("params" in written or isinstance(written.get("target"), dict))


def parts_of(written: Any) -> tuple[Any, Any]:
    """The params and the target of one of a plan's `targets`."""
    return (written.get("params"), written.get("target")) if has_params(written) else (None, written)


def spelled_out(use: Any, targets: Mapping[str, Any], scope: Scope, within: tuple[str, ...] = ()) -> Any:
    """A target that is already expanded, with each name in it replaced by what that stands for."""
    if isinstance(use, list):
        return [spelled_out(it, targets, scope, within) for it in use]
    if not isinstance(use, dict):
        return use
    own = {key: spelled_out(it, targets, scope, within) for key, it in use.items() if key != "with"}
    if "target" not in use:
        return _as_written({**use, **own}, use)
    name, given = as_text(own.pop("target")), plain_data(scope.expand(use.get("with"))) or {}
    at = use.key_at["target"] if isinstance(use, Map) else None
    if name not in targets:
        raise Failure(unknown("target", name, targets), at=at)
    if name in within:
        raise Failure(f"the target names itself: {' → '.join([*within, name])}", at=at)
    if not isinstance(given, dict):
        raise Failure("`with` must be a mapping", at=at)
    params, written = parts_of(targets[name])
    inner = scope_for(f"the target `{name}`", params, given, scope, at)
    named = spelled_out(inner.expand(written), targets, inner, (*within, name))
    return _as_written(_narrowed(named if isinstance(named, dict) else {"testid": named}, own), use)


def _narrowed(named: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A key never takes the place of the named target's, and comes after its `nth`. Only those of its place do."""
    narrowing = own.keys() - _PLACES
    if not (narrowing & named.keys() or ("nth" in named and narrowing - {"in"})):
        return named | own
    if "any" in own:
        raise Failure("write this named target inside `in`, `has` or `any`, as it cannot stand beside `any`")
    place = {key: named[key] for key in named.keys() & _PLACES}
    return {"any": [{key: it for key, it in named.items() if key not in place}]} | place | own


def _as_written(keys: dict[str, Any], use: dict[str, Any]) -> dict[str, Any]:
    """A mistake in what a name brings is shown where the name is used."""
    if not isinstance(use, Map):
        return keys
    whole = Map(use.at, expanded=True)
    for key, value in keys.items():
        whole.put(key, value, use.key_at.get(key, use.at), use.value_at.get(key, use.at))
    return whole
