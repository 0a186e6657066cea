"""Copies the homes, the user data and the workspace of a sandbox, for a saved state.

Each copy lies at another path, and apps store paths, so links, texts and databases are made to lead into the copy.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from e2eplan.base.errors import Failure
from e2eplan.system.stored_paths import Stored, change_in, where_in

_KEPT = ("home", "user-data", "workspace", "apps")
_PATHS = "paths.json"
# Chromium's marks of a running instance.
_OF_ONE_PROCESS = shutil.ignore_patterns("SingletonLock", "SingletonSocket", "SingletonCookie", "DevToolsActivePort")


@contextmanager
def _copying() -> Iterator[None]:
    message = "the state's files cannot be copied"
    try:
        yield
    except shutil.Error as error:
        raise Failure(message, [why for _, _, why in error.args[0][:5]]) from None
    except RecursionError:
        raise Failure(message, ["its folders are nested too deeply"]) from None
    except (OSError, sqlite3.Error) as error:
        raise Failure(message, [str(error)]) from None


def _copy_file(source: str, target: str) -> None:
    if os.path.isfile(source):  # a socket or a pipe is nothing without its process
        shutil.copy2(source, target)


def _copy_folders(source: Path, target: Path) -> None:
    for name in (name for name in _KEPT if (source / name).is_dir()):
        shutil.copytree(source / name, target / name, True, _OF_ONE_PROCESS, _copy_file, dirs_exist_ok=True)


def save_state(sandbox: Path, state: Path) -> list[str]:
    """Returns the files that hold the sandbox's path in a form that cannot be changed."""
    places: dict[str, Stored] = {}
    with _copying():
        _copy_folders(sandbox, state)
        for folder, folders, files in os.walk(state):
            for path in (Path(folder, name) for name in (*folders, *files)):
                if path.is_symlink() and (goal := path.readlink()).is_relative_to(sandbox):
                    path.unlink()
                    path.symlink_to(os.path.relpath(state / goal.relative_to(sandbox), folder))
                elif path.is_file() and not path.is_symlink():
                    places[path.relative_to(state).as_posix()] = where_in(path, str(sandbox))
        changeable = {name: place for name, place in places.items() if place.as_text or place.columns}
        (state / _PATHS).write_text(json.dumps([str(sandbox), changeable]), encoding="utf-8")
    return [name for name, place in places.items() if place.otherwise]


def restore_state(state: Path, sandbox: Path) -> None:
    with _copying():
        _copy_folders(state, sandbox)
        made_in, places = json.loads((state / _PATHS).read_bytes())
        for name, place in places.items():
            change_in(sandbox / name, Stored(*place), made_in, str(sandbox))
