"""Puts expressions in the place of the run's own paths and of the user's secrets."""

import json
import re
from typing import Any

from e2eplan.authoring.from_playwright.journal import TitledStep
from e2eplan.authoring.from_playwright.texts import Expression, escaped
from e2eplan.authoring.recording.portable import Substitutes

_CODE = ("eval", "state")
_STRING = re.compile(r'("(?:\\.|[^"\\])*")')


class Places(Substitutes):
    def __init__(self, expressions: dict[str, str]) -> None:
        """The text that each stands for may also stand in a pattern, or on Windows with `/`."""
        spellings = (escaped, lambda text: text.replace("\\", "/"), str)
        spelt = {spell(text): name for spell in spellings for text, name in expressions.items()}
        super().__init__(spelt | {"${{": "'${{'"})

    def _in_string(self, literal: str) -> str:
        """In JavaScript, where a path's backslashes must be escaped."""
        try:
            parts = self.pattern.split(json.loads(literal))
        except ValueError:
            return self.put_in(literal)
        terms = [
            self.expression_for(part) if index % 2 else json.dumps(part, ensure_ascii=False)
            for index, part in enumerate(parts)
            if part
        ]
        return f"${{{{ ({' ~ '.join(terms)}) | tojson }}}}" if len(parts) > 1 else literal

    def put_into_title(self, part: Any) -> Any:
        return part.model_copy(update={"title": self.put_in(part.title)}) if isinstance(part, TitledStep) else part

    def put_into(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {its: self.put_into(item, its) for its, item in value.items()}
        if isinstance(value, list):
            return [self.put_into(item) for item in value]
        if type(value) is not str:
            return value
        if key not in _CODE:
            return self.put_in(value)
        parts = enumerate(_STRING.split(value))
        return Expression("".join(self._in_string(part) if index % 2 else self.put_in(part) for index, part in parts))
