"""`e2e doctor`: tries what a run needs of this machine, and names the cure for what is missing."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from e2eplan.apps.browser.desktop import Desktop
from e2eplan.apps.browser.spec import WebSpec
from e2eplan.apps.core.registry import APPS, kind_of
from e2eplan.apps.core.spec import AppSpec
from e2eplan.apps.electron.spec import UnpackagedSpec
from e2eplan.base.errors import Blocked
from e2eplan.base.source import Map
from e2eplan.language.expressions import is_literal
from e2eplan.plan.apps import possible_apps
from e2eplan.plan.discovery import absolute
from e2eplan.plan.plans import Plan
from e2eplan.plan.project import Project
from e2eplan.system import binaries, electron_versions
from e2eplan.system.binaries import NotDownloaded
from e2eplan.system.sandbox import sandbox_parent


class Diagnosis(NamedTuple):
    state: Literal["ok", "warning", "missing"]
    subject: str
    detail: str


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


def _binary(subject: str, find: Callable[[], Path], *, needed: bool, is_electron: bool = False) -> Diagnosis:
    try:
        path = find()
    except NotDownloaded:
        return Diagnosis("warning", subject, "its binary is not downloaded yet; the first run does that")
    except Blocked as blocked:
        return Diagnosis("missing" if needed else "warning", subject, str(blocked))
    if lacking := re.findall(r"(\S+) => not found", _output("ldd", str(path)) if shutil.which("ldd") else ""):
        cure = "on Debian: apt-get install libgtk-3-0 libnss3 libasound2 libgbm1"
        return Diagnosis("missing", subject, f"{path} needs {', '.join(dict.fromkeys(lacking))}; {cure}")
    return _with_version(subject, path) if is_electron else Diagnosis("ok", subject, str(path))


def _with_version(subject: str, path: Path) -> Diagnosis:
    if (version := electron_versions.version_of(path)) is None:
        return Diagnosis("warning", subject, f"{path} names no version of Electron; it may be a script or an archive")
    if why := electron_versions.why_unsupported(version):
        return Diagnosis("missing", subject, f"{path}: {why}")
    if electron_versions.major_of(version) > (newest := electron_versions.NEWEST):
        return Diagnosis("warning", subject, f"{version} at {path}; this e2e was checked only up to Electron {newest}")
    return Diagnosis("ok", subject, f"{version} at {path}")


def _places(apps: list[Map], kind: type[AppSpec]) -> list[Path]:
    written = [(app.at.folder, app[kind.kind]) for app in apps if kind.has_source or kind.is_package]
    return sorted({absolute(folder / place) for folder, place in written if is_literal(place)})


def _binaries(apps: list[Any], root: Path, playwrights_chromium: str) -> Iterator[Diagnosis]:
    for kind in APPS.values():
        used = [app for app in apps if kind_of(app) is kind]
        places = _places(used, kind)
        if kind is WebSpec:  # only Playwright's driver knows where its browser is
            yield _binary("Chromium", partial(binaries.find_chromium, playwrights_chromium), needed=bool(used))
        elif kind.program:
            needed = bool(places if kind.is_electron else used)
            # Electron is looked for even before there is a plan.
            for place in places or ([root] if needed or kind is UnpackagedSpec else []):
                yield _binary(
                    kind.program, partial(kind.find_program, place), needed=needed, is_electron=kind.is_electron
                )


def _comforts() -> Iterator[Diagnosis]:
    if reason := binaries.why_no_chromium_sandbox():
        yield Diagnosis("warning", "Chromium's sandbox", f"apps run with --no-sandbox, as {reason}")
    if manager := shutil.which("openbox"):
        yield Diagnosis("ok", "Window manager", manager)
    else:
        yield Diagnosis("warning", "Window manager", "without one no window gets the focus: apt-get install openbox")
    if fonts := shutil.which("fc-list") and _output("fc-list", ":lang=zh", "family").strip():
        yield Diagnosis("ok", "CJK fonts", fonts.splitlines()[0].split(",")[0])
    else:
        yield Diagnosis("warning", "CJK fonts", "screenshots would show boxes: apt-get install fonts-noto-cjk")


async def examine(project: Project, plans: list[Plan]) -> AsyncIterator[Diagnosis]:
    apps = [app for plan in plans for app in possible_apps(plan)]
    try:
        yield Diagnosis("ok", "Sandboxes", str(sandbox_parent()))
    except Blocked as blocked:
        yield Diagnosis("missing", "Sandboxes", str(blocked))
    chromium = ""
    with tempfile.TemporaryDirectory() as folder:
        desktop = Desktop(Path(folder), headed=False, trace=False)
        try:
            chromium = (await asyncio.wait_for(desktop.playwright(), 60)).chromium.executable_path
            yield Diagnosis("ok", "Playwright", "its driver starts")
        except Exception as error:
            yield Diagnosis("missing", "Playwright", f"its driver does not start ({error}); reinstall playwright")
        try:
            await desktop.display.environment()
            yield Diagnosis("ok", "Display", "Xvfb, one for each worker" if desktop.display.virtual else "your own")
        except Blocked as blocked:
            yield Diagnosis("missing", "Display", str(blocked))
        await desktop.stop()
    for finding in (*_binaries(apps, project.root, chromium), *(_comforts() if sys.platform == "linux" else ())):
        yield finding
    for name in dict.fromkeys([*project.config.secrets, *(name for plan in plans for name in plan.spec.secrets)]):
        if not os.environ.get(name):
            yield Diagnosis("warning", "Secret", f"{name} is not set, so the cases that need it are blocked")
