"""The command that starts an Electron app, and the hooks that it gets as soon as it is held."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.apps.browser.chromium_flags import chromium_flags
from e2eplan.apps.browser.desktop import Desktop
from e2eplan.apps.core import scripts
from e2eplan.apps.electron import hooks
from e2eplan.apps.electron.paused import LaunchCommand
from e2eplan.apps.electron.spec import ElectronSpec, UnpackagedSpec
from e2eplan.apps.rest.asking import in_a_page
from e2eplan.base.errors import Blocked
from e2eplan.system.binaries import plug_and_play, why_no_chromium_sandbox
from e2eplan.system.sandbox import Sandbox
from e2eplan.system.stand_in_programs import catch_clipboard_programs, catch_openers, clipboard_folder, opened_file

if TYPE_CHECKING:
    from e2eplan.network.gateway import ProxyAccess

# After enough kills of one bundle, macOS would ask whether to reopen its windows, and hold back `ready` meanwhile.
_NO_REOPENING = ["-ApplePersistenceIgnoreState", "YES"]
_WITHOUT_SETTINGS = ("windows", "safeStorage", "secondStart", "dialogs", "menus", "tray", "shortcuts")


def _features(spec: ElectronSpec, sandbox: Sandbox, desktop: Desktop, ours: list[str]) -> dict[str, Any]:
    # Its folder holds the trash and the system's settings, for that home.
    machine = {"sandbox": str(sandbox.root), "folder": str(sandbox.user_data.with_name("machine"))}
    prepare = scripts.hook(
        sandbox.private / "prepare.cjs", scripts.linked("prepareWorld", "apps/browser/listening/page-events")
    )
    work = scripts.hook(sandbox.private / "work.cjs", scripts.linked("followPreload", "apps/rest/preload"), in_a_page())
    preloads = [scripts.path("apps/electron/main_process/preloads/shell"), prepare, work]
    on_their_desktop = {}
    if desktop.display.is_the_users:
        clipboard = str(clipboard_folder(sandbox.root))
        in_page = scripts.linked("replaceClipboard", "apps/browser/clipboard")
        replace = f"{scripts.module('apps/electron/main_process/system/clipboard')}.replaceClipboard"
        hook = scripts.hook(
            sandbox.private / "clipboard.cjs", f"if (require('electron').clipboard) {replace}", clipboard
        )
        preloads += [scripts.hook(sandbox.private / "page-clipboard.cjs", in_page), hook]
        on_their_desktop = {"clipboard": clipboard, "focus": {"headed": desktop.headed}}
    return {
        "launch": {"ours": ours, "whyNoSandbox": why_no_chromium_sandbox()},
        "children": None,
        "errors": _children_hook(sandbox.private),
        "preloads": list(map(str, preloads)),
        "home": str(sandbox.home),
        **dict.fromkeys((*_WITHOUT_SETTINGS, "launcher", "work")),
        "printing": scripts.linked("printedContent()", "apps/browser/listening/printing"),
        "downloads": str(sandbox.downloads),
        "links": str(links_hook(sandbox.private)) if sys.platform == "win32" else None,
        "machine": machine,
        "updates": machine | {"update": spec.update and spec.update.model_dump()},
        **on_their_desktop,
    }


def _children_hook(private: Path) -> dict[str, str]:
    hook, file = private / "child-errors.cjs", str(private / "child-errors.jsonl")
    scripts.hook(hook, f"{scripts.module('apps/electron/child_processes/errors')}.install", str(hook), file)
    return {"hook": str(hook), "file": file}


def links_hook(private: Path) -> Path:
    """A script with which a Node process on Windows, and its children, note links in place of opening them."""
    hook = private / "links.cjs"
    install = f"{scripts.module('apps/electron/child_processes/windows-links')}.install"
    return scripts.hook(hook, install, str(hook), str(opened_file(private)))


async def electron_launch(
    spec: ElectronSpec,
    sandbox: Sandbox,
    env: dict[str, str],
    desktop: Desktop,
    changes: dict[str, Any] | None = None,
    *,
    proxy: "ProxyAccess | None" = None,
) -> LaunchCommand:
    """`changes` replace the `program`, `args` and `cwd`, as after `app.relaunch()`."""
    program, own = spec.command()
    env = {**await desktop.display.environment(), **env}
    env.pop("ELECTRON_RUN_AS_NODE", None)
    if isinstance(spec, UnpackagedSpec) and (resolver := plug_and_play(spec.electron)):  # as `yarn electron` does
        env |= scripts.requiring(resolver, env)
    catch_openers(sandbox.private, env)
    if sys.platform == "linux" and desktop.display.is_the_users:
        catch_clipboard_programs(sandbox.root, env)
    flags = [
        "--inspect-brk=0",
        *chromium_flags(sandbox.user_data),
        *(proxy.chromium_flags("chromium") if proxy else ()),
    ]
    flags.append("--disable-blink-features=AutomationControlled")  # or the debugging port sets `navigator.webdriver`
    if not desktop.display.has_gpu:  # Chromium takes seconds to find that out, and may never draw a first frame
        flags.append("--disable-gpu")
    if spec.locale:
        flags.append(f"--lang={spec.locale}")
    if spec.timezone and sys.platform == "win32":
        raise Blocked("Electron takes its time zone from Windows itself; leave `timezone` out, or set the system's")
    env |= {"TZ": spec.timezone} if spec.timezone else {}
    changes = changes or {}
    last = _NO_REOPENING if sys.platform == "darwin" else []  # before the app's path, `YES` would be taken for it
    argv = [str(changes.get("program", program)), *flags, *changes.get("args", own), *last]
    features = _features(spec, sandbox, desktop, [*flags, *last])
    cwd = Path(changes.get("cwd", spec.cwd or sandbox.workspace))
    return LaunchCommand(argv, env, cwd, f"{hooks.loader(sandbox)}; {hooks.installer(features)}")
