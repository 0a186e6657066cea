"""Stand-ins for the commands that open a browser, so that no child of the app can reach the user's."""

import os
import shlex
import sys
from pathlib import Path

_COMMANDS = {"linux": ("xdg-open", "xdg-email", "sensible-browser", "x-www-browser"), "darwin": ("open",)}


def opened_file(folder: Path) -> Path:
    """The file to which each stand-in adds a line: what it was to open."""
    (folder / "opened").touch()
    return folder / "opened"


def catch_openers(folder: Path, env: dict[str, str]) -> None:
    """Puts the stand-ins first on `env`'s PATH."""
    opened = opened_file(folder)
    if commands := _COMMANDS.get(sys.platform):
        (programs := folder / "bin").mkdir(exist_ok=True)
        for name in commands:
            script = f'#!/bin/sh\nfor last; do :; done\nprintf "%s\\n" "$last" >> {shlex.quote(str(opened))}\n'
            (programs / name).write_text(script, encoding="utf-8")
            (programs / name).chmod(0o700)
        env["PATH"] = os.pathsep.join([str(programs), env.get("PATH", "")])
