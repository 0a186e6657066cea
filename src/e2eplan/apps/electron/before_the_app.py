"""The hooks that depend on the case. They are installed in a held main process just before it runs."""

import re
from pathlib import Path
from typing import Any

from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.core.scripts import called, linked
from e2eplan.apps.electron import hooks
from e2eplan.apps.electron.spec import ElectronSpec
from e2eplan.apps.instrument import mutated_node
from e2eplan.base.errors import Failure
from e2eplan.base.source import Position, SourceFile, shown_path

NEED_HOOKS = ("clock", "require", "color_scheme", "locale", "update")  # of an app's keys


def installer(spec: ElectronSpec, host: WindowHost) -> str:
    if missing := next((path for path in spec.require if not path.is_file()), None):
        raise Failure(f"there is no {shown_path(missing)}", at=spec.at("require"))
    features: dict[str, Any] = {}
    if host.mutation:
        features["mutants"] = mutated_node.from_main(host.mutation, host.sandbox.private)
    if host.proxy:
        features["network"] = host.proxy.for_the_hook
    # After that one, which must be the first to use Electron's `net`.
    hook, variables = host.network_hook, host.proxy.variables if host.proxy else {}
    features["requests"] = {"hook": hook and str(hook), "variables": variables}
    if spec.color_scheme or spec.locale:
        features["preferences"] = {"colorScheme": spec.color_scheme, "locale": spec.locale}
    if spec.require:
        features["scripts"] = list(map(str, spec.require))
    return hooks.installer(features)


def in_each_page(locale: str) -> str:
    return called(linked("setLocale", "apps/electron/locale"), locale)


def thrown_by_a_script(spec: ElectronSpec, file: str, text: str, summary: str) -> Failure:
    """Stands at the script's own line, if the stack has one."""
    path, at = Path(file), spec.at("require")
    spellings = "|".join(re.escape(it) for it in (file, str(path.resolve()), path.resolve().as_uri()))
    if place := re.search(rf"(?:{spellings}):(\d+)(?::(\d+))?", text):
        source = SourceFile(path, path.read_text(encoding="utf-8", errors="replace"))
        at = Position(source, int(place[1]), int(place[2] or 1))
    return Failure(f"the script {shown_path(path)}{f':{place[1]}' if place else ''} threw {summary}", at=at)
