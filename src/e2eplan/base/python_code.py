"""The user's own Python: `file.py:function`, and the files that hold plugins."""

import importlib.util
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from pydantic_core import core_schema

from e2eplan.base.errors import Failure, unknown
from e2eplan.base.source import Position, SourceFile, Template

_FOLDERS: list[Path] = []  # those that hold a file that was loaded
BEFORE_USER_CODE: list[Callable[[], None]] = []


def announce_user_code() -> None:
    for call in BEFORE_USER_CODE:
        call()


@cache
def load_module(path: Path) -> ModuleType:
    """Runs a file once. It can import the files beside it."""
    announce_user_code()
    name = f"e2eplan_user_{path.stem}_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise Failure(f"{path} is no Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    _FOLDERS.append(path.parent)
    sys.dont_write_bytecode = True  # leave nothing in the user's folders
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise failure_in(path, error) from None
    return module


def forget_user_modules() -> set[str]:
    """Drops the files that were loaded, and those that they imported from beside them. Returns their modules' names."""

    def is_the_users(name: str) -> bool:
        file, top = Path(getattr(sys.modules[name], "__file__", None) or "/"), name.partition(".")[0]
        beside = (file.is_relative_to(folder / top) or file == folder / f"{top}.py" for folder in _FOLDERS)
        return name.startswith("e2eplan_user_") or any(beside)

    for name in (names := set(filter(is_the_users, list(sys.modules) if _FOLDERS else ()))):
        del sys.modules[name]
    while _FOLDERS:
        with suppress(ValueError):  # the user's code may have changed the list
            sys.path.remove(str(_FOLDERS.pop()))
    load_module.cache_clear()
    importlib.invalidate_caches()
    return names


def failure_in(path: Path, error: BaseException) -> Failure:
    """A failure that points at the line of the user's file where `error` arose."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    first, *rest = f"{type(error).__name__}: {error}".removesuffix(": ").splitlines()
    if not line:
        return Failure(first, rest)
    at = Position(SourceFile(path, path.read_text(encoding="utf-8", errors="replace")), line)
    indent = len(at.text) - len(at.text.lstrip())
    return Failure(first, rest, at._replace(column=indent + 1, length=len(at.text.strip())))


class UserFunction:
    """The type of a field that names a function in a file beside the plan."""

    spelling: ClassVar[re.Pattern[str]]  # with a group for the file, and one for the name
    form: ClassVar[str]

    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> Any:
        def parse(value: Any, info: Any) -> "UserFunction":
            if isinstance(value, Template) or not (found := cls.spelling.fullmatch(str(value))):
                raise ValueError(f"`{value}` must have the form {cls.form}")
            if not (path := (info.context.at.folder / found[1]).resolve()).is_file():
                raise ValueError(f"there is no file {path}")
            return cls(path, found[2])

        return core_schema.with_info_plain_validator_function(parse, json_schema_input_schema=core_schema.str_schema())


class PythonFunction(UserFunction):
    spelling, form = re.compile(r"(.*\.py):([^\W\d]\w*)"), "file.py:function"

    def load(self) -> Any:
        module = load_module(self.path)
        if not callable(function := getattr(module, self.name, None)):
            functions = [name for name, value in vars(module).items() if callable(value)]
            raise Failure(f"{self.path.name}: {unknown('function', self.name, functions)}")
        return function
