"""Stand-ins for the commands that open a browser or use the clipboard, so that no child can reach the user's."""

import os
import shlex
import sys
from pathlib import Path

_OPENERS = {"linux": ("xdg-open", "xdg-email", "sensible-browser", "x-www-browser"), "darwin": ("open",)}
_CLIPBOARD_COMMANDS = {
    "linux": {"wl-copy": "copy", "wl-paste": "paste", "xclip": "either", "xsel": "either"},
    "darwin": {"pbcopy": "copy", "pbpaste": "paste"},
}
_CLIPBOARD_SCRIPT = """\
text="$folder/text%2Fplain"
copy() { rm -rf "$folder"; mkdir -p "$folder"; cat > "$text"; }
paste() { [ ! -f "$text" ] || cat "$text"; }
either() { case " $* " in *" -o"* | *" --output "* | *" -"[bp]"o "*) paste ;; *) copy ;; esac; }
"""


def opened_file(folder: Path) -> Path:
    """The file to which each stand-in adds a line: what it was to open."""
    (folder / "opened").touch()
    return folder / "opened"


def clipboard_folder(sandbox: Path) -> Path:
    """Stands in for the user's clipboard, with a file for each type."""
    return sandbox / "clipboard"


def _put_first_on_the_path(programs: Path, scripts: dict[str, str], env: dict[str, str]) -> None:
    for name, script in scripts.items():
        if not (program := programs / name).exists():
            programs.mkdir(exist_ok=True)
            program.write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
            program.chmod(0o700)
    if scripts:
        env["PATH"] = os.pathsep.join([str(programs), env.get("PATH", "")])


def catch_openers(folder: Path, env: dict[str, str]) -> None:
    script = f'for last; do :; done\nprintf "%s\\n" "$last" >> {shlex.quote(str(opened_file(folder)))}'
    _put_first_on_the_path(folder / "bin", dict.fromkeys(_OPENERS.get(sys.platform, ()), script), env)


def catch_clipboard_programs(sandbox: Path, env: dict[str, str]) -> None:
    start = f"folder={shlex.quote(str(clipboard_folder(sandbox)))}\n{_CLIPBOARD_SCRIPT}"
    scripts = {name: f'{start}{does} "$@"' for name, does in _CLIPBOARD_COMMANDS.get(sys.platform, {}).items()}
    _put_first_on_the_path(sandbox / "clipboard-programs", scripts, env)
