"""How the JavaScript that runs inside apps gets there.

Each script is a CommonJS module, named by its path in the package. Node requires one. A page or a sandboxed preload
cannot, so it is sent the declarations that it needs, linked into one expression.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).parents[2]

_NOT_CODE = re.compile(r"/\*\*[\s\S]*?\*/ ?|^ *//.*|^'use strict';", re.MULTILINE)
_STATEMENT = re.compile(
    r"^\S.*(?:\n(?:[ })\]].*)?(?=\n|\Z))*", re.MULTILINE
)  # its other lines are indented, or close it
_IMPORT = re.compile(r"const \{(.*)\} = require\('(\..*)'\);\s*")
_DECLARATION = re.compile(r"(?:const|class|(?:async )?function) (\w+)")
_NAME = re.compile(r"(?:(?<![\w.])|(?<=\.\.\.))[A-Za-z_]\w*")  # not that of a property


class _ParsedModule(NamedTuple):
    imports: dict[str, Path]  # by name, as are the declarations
    declarations: dict[str, str]
    exports: list[str]


def path(name: str) -> Path:
    return FOLDER / f"{name}.cjs"


def module(name: str) -> str:
    """The expression with which a Node process gets one of our modules."""
    return f"require({json.dumps(str(path(name)))})"


@cache
def _parsed(file: Path) -> _ParsedModule:
    parsed = _ParsedModule({}, {}, [])
    for statement in _STATEMENT.findall(_NOT_CODE.sub("", file.read_text(encoding="utf-8"))):
        if found := _IMPORT.fullmatch(statement):
            parsed.imports.update(
                dict.fromkeys(_NAME.findall(found[1]), Path(os.path.normpath(file.parent / found[2])))
            )
        elif found := _DECLARATION.match(statement):
            parsed.declarations[found[1]] = re.sub(r"\n\s*", "\n", statement.strip())
        elif statement.startswith("module.exports = "):
            parsed.exports.extend(_NAME.findall(statement.partition("=")[2]))
        else:
            raise ValueError(f"{file} cannot be linked, as this declares no one name: {statement}")
    return parsed


@cache
def linked(expression: str, *modules: str) -> str:
    """The expression, with those of the modules' exports that it names, and with no more than they need."""
    used: dict[Path, set[str]] = defaultdict(set)
    exports = {name: file for file in map(path, modules) for name in _parsed(file).exports}

    def use(file: Path, name: str) -> None:
        imports, declarations, _ = _parsed(file)
        if name not in used[file] and (name in imports or name in declarations):
            used[file].add(name)
            for its in _NAME.findall(declarations.get(name, "")):
                use(file, its)
            if name in imports:
                use(imports[name], name)

    scopes: dict[Path, str] = {}  # each after those that it imports from

    def imported(names: dict[str, Path], wanted: set[str]) -> str:
        """Declares those names, from a scope for each module, so that the modules' own names stay apart."""
        by_file = defaultdict(list)
        for name in sorted(wanted & names.keys()):
            by_file[names[name]].append(name)
        for file in by_file:
            if file not in scopes:
                imports, declarations, its = _parsed(file)
                code = "\n".join(text for name, text in declarations.items() if name in used[file])
                given = ",".join(name for name in its if name in used[file])
                scopes[file] = f"(()=>{{{imported(imports, used[file])}{code}\nreturn{{{given}}}}})()"
        return "".join(f"const{{{','.join(its)}}}=${list(scopes).index(file)};" for file, its in by_file.items())

    if not (wanted := exports.keys() & _NAME.findall(expression)):
        raise ValueError(f"`{expression}` names no export of {', '.join(modules)}")
    for name in wanted:
        use(exports[name], name)
    names = imported(exports, wanted)
    code = "".join(f"const ${number}={scope};\n" for number, scope in enumerate(scopes.values()))
    return f"(()=>{{{code}{names}return {expression}}})()"


def called(function: str, *arguments: Any) -> str:
    return f"{function}(...{json.dumps(arguments)})"


def hook(file: Path, function: str, *arguments: Any) -> Path:
    """Writes a script that calls the function, for where only a file can be named."""
    file.write_text(f"{called(function, *arguments)};\n", encoding="utf-8")
    return file


def requiring(file: Path, env: Mapping[str, str]) -> dict[str, str]:
    """The variable with which a Node process that would get `env` loads this file first."""
    options = f"--require {json.dumps(str(file), ensure_ascii=False)} {env.get('NODE_OPTIONS', '')}"
    return {"NODE_OPTIONS": options.strip()}
