"""The command that starts an Electron app."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.apps import hooks
from e2eplan.apps.chromium_flags import chromium_flags
from e2eplan.apps.desktop import Desktop
from e2eplan.apps.kinds import ElectronSpec, UnpackagedSpec
from e2eplan.apps.paused import Launch
from e2eplan.apps.scripts import requiring
from e2eplan.base.errors import Blocked
from e2eplan.system.binaries import plug_and_play
from e2eplan.system.openers import catch_openers
from e2eplan.system.sandbox import Sandbox

if TYPE_CHECKING:
    from e2eplan.network.gateway import Way


async def electron_launch(
    spec: ElectronSpec,
    sandbox: Sandbox,
    env: dict[str, str],
    desktop: Desktop,
    changes: dict[str, Any] | None = None,
    *,
    way: "Way | None" = None,
) -> Launch:
    """`changes` replace the `program`, `args` and `cwd`, as after `app.relaunch()`."""
    program, own = spec.command()
    env = {**await desktop.display.environment(), **env}
    env.pop("ELECTRON_RUN_AS_NODE", None)
    if isinstance(spec, UnpackagedSpec) and (resolver := plug_and_play(spec.electron)):  # as `yarn electron` does
        env |= requiring(resolver, env)
    catch_openers(sandbox.private, env)
    flags = ["--inspect-brk=0", *chromium_flags(sandbox.user_data), *(way.chromium_flags("chromium") if way else ())]
    flags.append("--disable-blink-features=AutomationControlled")  # or the debugging port sets `navigator.webdriver`
    if not desktop.display.has_gpu:  # Chromium takes seconds to find that out, and may never draw a first frame
        flags.append("--disable-gpu")
    if spec.locale:
        flags.append(f"--lang={spec.locale}")
    if spec.timezone and sys.platform == "win32":
        raise Blocked("Electron takes its time zone from Windows itself; leave `timezone` out, or set the system's")
    env |= {"TZ": spec.timezone} if spec.timezone else {}
    changes = changes or {}
    argv = [str(changes.get("program", program)), *flags, *changes.get("args", own)]
    return Launch(argv, env, Path(changes.get("cwd", spec.cwd or sandbox.workspace)), hooks.installer(sandbox, flags))
