"""Puts expressions in the place of the run's own paths and of the user's secrets."""

import json
import re
from typing import Any

from e2eplan.authoring.from_playwright.journal import TitledStep
from e2eplan.authoring.from_playwright.texts import Expression, escaped

_CODE = ("eval", "state")
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')


class Places:
    def __init__(self, expressions: dict[str, str]) -> None:
        """By the text that each stands for, which may also stand in a pattern, or on Windows with `/`."""
        self.used: set[str] = set()
        spellings = (escaped, lambda text: text.replace("\\", "/"), str)
        self._expressions = {spell(text): name for spell in spellings for text, name in expressions.items()}
        self._expressions["${{"] = "'${{'"
        texts = sorted(self._expressions, key=len, reverse=True)
        self._pattern = re.compile(
            "(" + "|".join(re.escape(text) + r"(?![\w-])" * text[-1].isalnum() for text in texts) + ")"
        )

    def _expression(self, text: str) -> str:
        self.used.add(self._expressions[text])
        return self._expressions[text]

    def _in_text(self, text: str) -> str:
        return self._pattern.sub(lambda found: f"${{{{ {self._expression(found[0])} }}}}", text)

    def _in_string(self, literal: str) -> str:
        """In JavaScript, where a path's backslashes must be escaped."""
        try:
            parts = self._pattern.split(json.loads(literal))
        except ValueError:
            return self._in_text(literal)
        terms = [
            self._expression(part) if index % 2 else json.dumps(part, ensure_ascii=False)
            for index, part in enumerate(parts)
            if part
        ]
        return f"${{{{ ({' ~ '.join(terms)}) | tojson }}}}" if len(parts) > 1 else literal

    def put_into_title(self, part: Any) -> Any:
        return part.model_copy(update={"title": self._in_text(part.title)}) if isinstance(part, TitledStep) else part

    def put_into(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {its: self.put_into(item, its) for its, item in value.items()}
        if isinstance(value, list):
            return [self.put_into(item) for item in value]
        if type(value) is not str:
            return value
        if key not in _CODE:
            return self._in_text(value)
        parts = re.split(f"({_STRING.pattern})", value)
        return Expression(
            "".join((self._in_string if index % 2 else self._in_text)(part) for index, part in enumerate(parts))
        )
