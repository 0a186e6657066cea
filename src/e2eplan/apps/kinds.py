"""Chooses the class for an app. Each is imported only when needed, as Playwright takes half a second."""

from e2eplan.apps.base import App, AppHost
from e2eplan.apps.spec import AppSpec


def new_app(spec: AppSpec, host: AppHost, env: dict[str, str]) -> App:
    if spec.stdio:
        from e2eplan.apps.stdio import StdioApp

        return StdioApp(spec, host, env)
    if spec.web:
        from e2eplan.apps.web import WebApp

        return WebApp(spec, host, env)
    from e2eplan.apps.electron import ElectronApp

    return ElectronApp(spec, host, env)
