"""Chooses the class for an app. Each is imported only when needed, as Playwright takes half a second."""

from pathlib import Path

from e2eplan.apps.base import App, AppHost
from e2eplan.apps.spec import AppSpec
from e2eplan.base.errors import Blocked


def new_app(spec: AppSpec, host: AppHost, env: dict[str, str]) -> App:
    if spec.stdio:
        from e2eplan.apps.stdio import StdioApp

        return StdioApp(spec, host, env)
    if spec.web:
        from e2eplan.apps.web import WebApp

        return WebApp(spec, host, env)
    from e2eplan.apps.electron import ElectronApp

    return ElectronApp(spec, host, env)


def source_folder(spec: AppSpec) -> Path:
    """The folder that a fault's patch applies to."""
    source = spec.electron or spec.web
    if not isinstance(source, Path):
        raise Blocked("faults are applied to a copy of an `electron` or `web` folder, and this app has none")
    if source.is_dir():
        return source
    return next((folder for folder in source.parents if (folder / "package.json").is_file()), source.parent)


def moved_to(spec: AppSpec, copy: Path) -> AppSpec:
    """The same app, run from a copy of its folder."""
    folder = source_folder(spec)
    return spec.model_copy(update={spec.kind: copy / getattr(spec, spec.kind).relative_to(folder)})
