"""Puts expressions in place of the values that hold only for this session, so that a saved case runs again."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from e2eplan.base.errors import Failure
from e2eplan.language.expressions import split

_FOLDERS = ("project_dir", "plan_dir", "home", "user_data", "workspace", "temp")
_BARE_EXPRESSIONS = ("if", "expr")
SHORTEST_SECRET = 8  # a shorter one could be part of any word


def _member(owner: str, name: str) -> str:
    return f"{owner}.{name}" if name.isidentifier() else f"{owner}[{json.dumps(name, ensure_ascii=False)}]"


def _changing(names: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each value, with the expression that gives it."""
    for app, folders in apps.items() if isinstance(apps := names.get("apps"), dict) else ():
        if isinstance(folders, dict) and folders.keys() == {"home", "user_data"}:  # a step may have saved that name
            yield from ((path, f"{_member('apps', app)}.{key}") for key, path in folders.items())
    for name in reversed(_FOLDERS):
        if str(names.get(name, "")).count("/") > 1 or "\\" in str(names.get(name)):  # `/app` may as well be a URL's
            yield names[name], name
    for fixture, gives in names.get("fixtures", {}).items():
        owner = _member("fixtures", fixture)
        yield from ((str(gives[key]), f"{owner}.{key}") for key in ("url", "port", "command") if gives.get(key))
        if "port" not in gives and (port := re.search(r":(\d+)", gives.get("url") or "")):
            yield port[1], f"{owner}.url.split(':')[2].split('/')[0]"
        for index, argument in enumerate(gives.get("args") or ()):
            yield from [(argument, f"{owner}.args[{index}]")] if re.search(r"[/\\]", argument) else []
    for name, secret in names.get("secrets", {}).items():
        yield from [(secret, _member("secrets", name))] if len(secret) >= SHORTEST_SECRET else []


class Substitutes:
    """Expressions, by the text that each stands for. A path or a port counts only where it is whole."""

    def __init__(self, expressions: Mapping[str, str]) -> None:
        self.used: set[str] = set()
        self._expressions = expressions
        texts = sorted(expressions, key=len, reverse=True)
        self.pattern = re.compile(f"({'|'.join(map(self._pattern_for, texts)) or '(?!)'})")

    def _pattern_for(self, text: str) -> str:
        if text == "${{" or self._expressions[text].startswith("secrets"):
            return re.escape(text)
        return rf"(?:(?<![\w.-])|(?<=\\[nrt])){re.escape(text)}(?![\w-])"  # `\n` in JSON is no part of a word

    def expression_for(self, text: str) -> str:
        self.used.add(self._expressions[text])
        return self._expressions[text]

    def put_in(self, text: str) -> str:
        return self.pattern.sub(lambda found: f"${{{{ {self.expression_for(found[0])} }}}}", text)


def portable(data: Any, names: Mapping[str, Any]) -> Any:
    substitutes = Substitutes(dict(_changing(names)))

    def in_text(text: str) -> str:
        try:
            parts = list(split(text))
        except Failure:  # lint reports it
            return text
        if not any(map(substitutes.pattern.search, parts[::2])):
            return text
        parts[::2] = map(substitutes.put_in, parts[::2])
        parts[1::2] = [f"${{{{ {part} }}}}" for part in parts[1::2]]
        return "".join(parts)

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {walk(key): item if key in _BARE_EXPRESSIONS else walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item) for item in value]
        return in_text(value) if isinstance(value, str) else value

    return walk(data)
