"""From the `app` argument of `open` to an app as a plan writes it."""

import re
from pathlib import Path
from typing import Any

from e2eplan.apps.core.registry import APPS
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.errors import UsageError, unknown
from e2eplan.base.source import relative_path
from e2eplan.plan.discovery import absolute


def chosen_apps(one: Any, several: Any, names: list[str]) -> dict[str, Any]:
    """A plan's `app` or `apps`, under that key."""
    if not several:
        return {"app": _chosen_app(one, names)}
    if one or not isinstance(apps := read_value(several), dict):
        raise UsageError("give either `app`, or `apps` as a mapping of names to apps, such as {alice: ., bob: .}")
    return {"apps": {name: _chosen_app(app, names) for name, app in apps.items()}}


def _chosen_app(given: Any, names: list[str]) -> Any:
    """One of `names`, or a mapping whose paths are absolute, as it is not yet known where the plan will be."""
    if not given and len(names) > 1:
        raise UsageError(f"say which `app`: {', '.join(names)}")
    if not given and not names and not Path("package.json").is_file():
        raise UsageError("give `app`: an Electron folder, a built web folder or a URL")
    given = given or next(iter(names), ".")
    if isinstance(given, str):
        if given in names:
            return given
        if re.fullmatch(r"\w+://\S+", re.sub(r"\$\{\{.*?\}\}", "_", given)):
            return {"websocket" if given.startswith(("ws://", "wss://")) else "web": given}
        if not re.search(r":\s|^\s*\{", given):
            return _app_at(given, names)
    if not isinstance(app := read_value(given), dict):
        raise UsageError("`app` is a name, a folder, a URL, or a mapping such as {electron: ., args: [--x]}")
    return {key: absolute(Path(value)) if _is_path(key, value) else value for key, value in app.items()}


def as_written_in(plan: Path, app: Any) -> Any:
    if isinstance(app, dict):
        return {key: as_written_in(plan, value) for key, value in app.items()}
    return relative_path(app, plan.parent) if isinstance(app, Path) else app


def _is_path(key: str, value: Any) -> bool:
    takes_a_path = key == "cwd" or (key in APPS and (APPS[key].has_source or APPS[key].is_package))
    return takes_a_path and isinstance(value, str) and "://" not in value and "${{" not in value


def _app_at(written: str, names: list[str]) -> dict[str, Path]:
    if not (path := absolute(Path(written))).exists():
        raise UsageError(f"there is nothing at {path}" + (f", and {unknown('app', written, names)}" if names else ""))
    if path.suffix in (".js", ".cjs", ".mjs") or (path / "package.json").is_file():
        return {"electron": path}
    if path.suffix in (".html", ".htm") or (path / "index.html").is_file():
        return {"web": path}
    if path.is_file() or path.suffix == ".app":
        return {"executable": path}
    raise UsageError(f"{written} has no package.json and no index.html; name an Electron folder or a built web folder")
