"""From what an app shows to what a plan writes."""

import json
import re
import sys
from collections.abc import Sequence
from typing import Any

from e2eplan.authoring.recording.portable import portable
from e2eplan.base.source import Plain, values_in
from e2eplan.language.compare import shortened
from e2eplan.session.context import RunContext

_HOLD_TARGETS = ("in", "frame", "has", "has_not", "parent", "any")
# What another run would show otherwise: ids, dates, times, ages, durations and ports.
_FLEETING = re.compile(
    r"""[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12} | \b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{12,}\b | \b\d{10,}\b
    | \b\d{4}-\d\d-\d\d(?:[T\ ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)? | \b\d{1,2}[/.]\d{1,2}[/.]\d{4}\b
    | \b(?:\d{1,2}\ )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?(?:\ \d{1,2},)?\ \d{4}\b
    | \b\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AP]M)?\b | \b(?:\d+|an?|a\ few)\ ?[a-z]+\ ago\b | \bjust\ now\b
    | \b\d+(?:\.\d+)?\ ?ms\b | \b\d+\.\d+\ ?s\b | (?<=localhost:)\d+ | (?<=127\.0\.0\.1:)\d+""",
    re.VERBOSE | re.IGNORECASE,
)


def plain(value: float | bool | None) -> Plain:
    return Plain(json.dumps(value))


def pixels(*values: float) -> list[Plain]:
    return [plain(round(value)) for value in values]


def literal(text: str, context: RunContext) -> str:
    """Text that a plan reads back as it is, with expressions for this session's folders and ports."""
    return str(portable(text.replace("${{", "${{ '${{' }}"), context.scope.shared))


def quoted(text: str, context: RunContext) -> str:
    """For a sentence, in which no expression is read."""
    lasting = re.sub(r"\$\{\{.*?\}\}", "…", literal(text, context))
    return f'"{shortened(" ".join(lasting.split()), 80)}"'


def secret_for(text: str, context: RunContext) -> str | None:
    """The expression for a text that is a secret, however short."""
    names = (name for name, value in context.scope.shared["secrets"].items() if value and value == text)
    return next((f"${{{{ secrets.{name} }}}}" for name in names), None)


def has_secret(value: Any, context: RunContext) -> bool:
    """One that is too short to be masked counts where it is a word of its own."""
    words = [rf"(?<!\w){re.escape(it)}(?!\w)" for it in context.scope.shared["secrets"].values() if it]
    texts = (it for it in values_in(value) if isinstance(it, str))
    return any(context.redacted(text) != text or any(re.search(word, text) for word in words) for text in texts)


def held_keys(modifiers: Sequence[str]) -> list[str]:
    """The key for commands is written so that the step serves on every system."""
    primary = {"Meta"} if sys.platform == "darwin" else {"Meta", "Control"}  # the person's browser may be on a Mac
    names = {"ControlOrMeta" if name in primary else name for name in modifiers}
    return [name for name in ("ControlOrMeta", "Control", "Alt", "Shift") if name in names]


def is_fleeting(text: str) -> bool:
    return bool(_FLEETING.search(text))


def lasting_pattern(text: str, context: RunContext) -> str | None:
    """A pattern for the text in which each unstable part may be anything. None if little else is left."""
    parts = _FLEETING.split(text)
    if len(re.findall(r"[^\W\d]", "".join(parts))) < 2 or any(literal(part, context) != part for part in parts):
        return None
    return f"^{'.+'.join(map(escaped, parts))}$"


def escaped(text: str) -> str:
    """For a pattern that both Python and JavaScript read."""
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


def shortest(target: Any) -> Any:
    """A lone test id is written as a string."""
    if isinstance(target, list):
        return list(map(shortest, target))
    if not isinstance(target, dict):
        return target
    if target.keys() == {"testid"} and isinstance(target["testid"], str):
        return target["testid"]
    return {key: shortest(value) if key in _HOLD_TARGETS else value for key, value in target.items()}


def with_keys(target: Any, **more: Any) -> dict[str, Any]:
    return (target if isinstance(target, dict) else {"testid": target}) | more


def in_app(context: RunContext) -> dict[str, Any]:
    """The key that a step needs if there are several apps."""
    return {"app": context.hosted.name} if len(context.apps.names) > 1 and context.hosted else {}
