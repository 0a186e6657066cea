"""How Windows finds a program, and how a batch file such as npm's `.cmd` shims gets its arguments unchanged."""

import os
from collections.abc import Sequence

from e2eplan.base.command_lines import windows_word

_BATCH_SUFFIXES = (".bat", ".cmd")
_SUFFIXES = (".com", ".exe", *_BATCH_SUFFIXES)


def find_on_windows(name: str, path: str | None) -> str | None:
    """`shutil.which` also looks in our own folder, and in some Pythons takes the shell script beside npm's shim."""
    folders = [""] if os.path.dirname(name) else filter(None, (path or "").replace('"', "").split(os.pathsep))
    names = [name] if name.lower().endswith(_SUFFIXES) else [name + suffix for suffix in _SUFFIXES]
    return next(filter(os.path.isfile, (os.path.join(folder, file) for folder in folders for file in names)), None)


def is_batch_file(program: str) -> bool:
    return program.lower().endswith(_BATCH_SUFFIXES)


def batch_line(command: Sequence[str]) -> str:
    """For `cmd /c "…"`. Raises ValueError."""
    if any("\n" in word or "\r" in word for word in command):
        raise ValueError("a batch file takes no line break in an argument; run the program that it starts instead")
    # Within quotes cmd leaves all but `%` alone. An empty piece of %cd% keeps a `%NAME%` from forming.
    return " ".join(map(windows_word, command)).replace("%", "%%cd:~,%")
