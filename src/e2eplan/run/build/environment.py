"""The variables that a build could read, in a form that holds none of their values."""

import hashlib
import json
import os
import re
import secrets
from typing import Any

# These tell one shell, terminal, login or step of CI from the next, or are what e2e sets for its own processes.
_OF_THE_SHELL = re.compile(
    r"""_ | PWD | OLDPWD | SHLVL | PPID | RANDOM | SECONDS | PS[0-4] | PROMPT(_COMMAND)?
    | HIST(FILE|SIZE|FILESIZE|CONTROL) | COLUMNS | LINES | TTY | GPG_TTY | COLORTERM | COLORFGBG | (NO|FORCE)_COLOR
    | LS_COLORS | TERM | TERM_(PROGRAM|PROGRAM_VERSION|SESSION_ID) | TERMCAP | STY | WINDOW(ID|PATH)? | TMUX(_PANE)?
    | (ITERM|KITTY|WEZTERM|ALACRITTY|GHOSTTY|KONSOLE|GNOME_TERMINAL|TERMINATOR|WARP|VTE|WT|ZELLIJ)_.* | ZELLIJ
    | (STARSHIP|ATUIN|DIRENV|_?P9K)_.* | FNM_MULTISHELL_PATH | _*MISE_(SESSION|DIFF)
    | VSCODE_(GIT|IPC|SHELL)_.* | VSCODE_(PID|NONCE|INJECTION) | GIT_ASKPASS
    | SSH_(AGENT_PID|AUTH_SOCK|CLIENT|CONNECTION|TTY) | (WAYLAND_)?DISPLAY | XAUTHORITY | DBUS_SESSION_BUS_ADDRESS
    | XDG_(SESSION_.*|SEAT|VTNR|ACTIVATION_TOKEN) | SESSION_MANAGER | DESKTOP_STARTUP_ID
    | INVOCATION_ID | JOURNAL_STREAM | SYSTEMD_EXEC_PID | MANAGERPID
    | SECURITYSESSIONID | LAUNCHINSTANCEID | XPC_.* | __CF.* | SESSIONNAME | WSL_INTEROP
    | GITHUB_(ACTION(_.*)?|ENV|OUTPUT|PATH|STATE|STEP_SUMMARY) | PYTEST_CURRENT_TEST
    | E2E_(SANDBOXES|PATIENCE|CHROMIUM|ELECTRON) | TMPDIR | TE?MP | PYTHONUTF8 | PLAYWRIGHT_SKIP_NAVIGATION_CHECK
    """,
    re.VERBOSE | re.IGNORECASE,
)


def _variables() -> dict[str, str]:
    found = {name: value for name, value in os.environ.items() if not _OF_THE_SHELL.fullmatch(name)}
    # A manager of Node's versions gives each shell a link of its own, and a nested shell repeats folders.
    return found | {"PATH": os.pathsep.join(dict.fromkeys(map(os.path.realpath, os.get_exec_path())))}


def environment_record(salt: str | None = None) -> dict[str, Any]:
    """One digest of them all decides. The mark of each only serves to name it, and is too short to guess it by."""
    salt, variables = salt or secrets.token_hex(16), _variables()

    def digest(value: object) -> str:
        return hashlib.sha256(json.dumps([salt, value], sort_keys=True).encode()).hexdigest()

    return {"salt": salt, "all": digest(variables), "marks": {it[0]: digest(it)[:2] for it in variables.items()}}


def changed_variable(record: dict[str, Any]) -> str | None:
    """In words."""
    if (now := environment_record(record["salt"]))["all"] == record["all"]:
        return None
    name = min((name for name, _ in now["marks"].items() ^ record["marks"].items()), default=None)
    return f"the variable {name}" if name else "a variable"
