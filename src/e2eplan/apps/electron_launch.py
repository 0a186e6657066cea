"""The command that starts an Electron app."""

from pathlib import Path
from typing import Any

from e2eplan.apps import hooks
from e2eplan.apps.desktop import Desktop
from e2eplan.apps.paused import Launch
from e2eplan.apps.spec import AppSpec
from e2eplan.apps.unpackaged import demand_built
from e2eplan.apps.window_app import chromium_flags
from e2eplan.system.binaries import find_electron, find_executable
from e2eplan.system.openers import catch_openers
from e2eplan.system.sandbox import Sandbox


async def electron_launch(
    spec: AppSpec, sandbox: Sandbox, env: dict[str, str], desktop: Desktop, changes: dict[str, Any] | None = None
) -> Launch:
    """`changes` replace the `program`, `args` and `cwd`, as after `app.relaunch()`."""
    if spec.electron:
        demand_built(spec.electron)
        program, own = find_electron(spec.electron), [str(spec.electron), *spec.args]
    else:
        assert spec.executable
        program, own = find_executable(spec.executable), spec.args
    env = {**await desktop.display.environment(), **env}
    env.pop("ELECTRON_RUN_AS_NODE", None)
    catch_openers(sandbox.private, env)
    flags = ["--inspect-brk=0", *chromium_flags(sandbox.user_data)]
    if desktop.display.virtual:  # Xvfb has no GPU, and Chromium takes seconds to find that out
        flags.append("--disable-gpu")
    changes = changes or {}
    argv = [str(changes.get("program", program)), *flags, *changes.get("args", own)]
    return Launch(argv, env, Path(changes.get("cwd", spec.cwd or sandbox.workspace)), hooks.installer(sandbox, flags))
