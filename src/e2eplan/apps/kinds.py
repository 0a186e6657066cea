"""Chooses the class for an app. Each is imported only when needed, as Playwright is slow to import."""

from functools import cache

from e2eplan.apps.base import App, AppHost
from e2eplan.apps.spec import AppSpec
from e2eplan.base.memory import uncollected


def new_app(spec: AppSpec, host: AppHost, env: dict[str, str]) -> App:
    if spec.stdio:
        from e2eplan.apps.stdio import StdioApp

        return StdioApp(spec, host, env)
    if spec.web:
        from e2eplan.apps.web import WebApp

        return WebApp(spec, host, env)
    return _electron_app()(spec, host, env)


@cache
def _electron_app() -> type[App]:
    with uncollected():
        from e2eplan.apps.electron import ElectronApp
    return ElectronApp
