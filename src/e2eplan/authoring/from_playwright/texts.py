"""Playwright's ways to match a text, as a plan writes them."""

import json
import re
from typing import Any

from e2eplan.authoring.from_playwright.journal import Unconvertible, is_json
from e2eplan.language.patterns import compile_pattern, search


class Expression(str):
    """Text whose `${{ }}` is meant."""


def squeezed(text: str) -> str:
    return " ".join(text.replace("\u200b", "").split())


def is_pattern(value: Any) -> bool:
    return isinstance(value, dict) and "$pattern" in value


def pattern_of(value: dict[str, Any], *, ignore_case: bool = False) -> str:
    source, flags = value["$pattern"]
    # A group with a name would be saved.
    source = re.sub(r"\\.|\(\?<\w+>", lambda found: {"(": "(", "\\": found[0]}[found[0][0]], source)
    letters = "".join(letter for letter in "ims" if letter in flags or (letter == "i" and ignore_case))
    pattern = (f"(?{letters})" if letters else "") + source.replace("\\/", "/").replace("[^]", r"[\s\S]")
    try:
        compile_pattern(pattern)
    except ValueError:
        raise Unconvertible("Python has no such regular expression") from None
    return pattern


def escaped(text: str) -> str:
    return r"\s+".join(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", word) for word in text.split())


def text_match(value: Any, *, whole: bool) -> Any:
    """For a target. Unless it is whole, Playwright finds the text anywhere and in any letter case."""
    if is_pattern(value):
        return {"matches": pattern_of(value)}
    return squeezed(str(value)) if whole else {"matches": f"(?i){escaped(str(value))}"}


def matchers_for_text(value: Any, *, whole: bool, ignore_case: bool = False) -> dict[str, Any]:
    if is_pattern(value):
        return {"matches": pattern_of(value, ignore_case=ignore_case)}
    if ignore_case:
        return {"matches": f"(?i)^{escaped(value)}$" if whole else f"(?i){escaped(value)}"}
    return {"equals" if whole else "contains": value}


def hold_on_text(matchers: dict[str, Any], text: str) -> bool:
    """False also for a matcher that is not one of those for text."""
    ((name, expected),) = matchers.items()
    if name == "not":
        return next(iter(expected)) in ("equals", "contains", "matches") and not hold_on_text(expected, text)
    if name == "matches":
        return bool(search(expected, text))
    return isinstance(expected, str) and {"equals": text == expected, "contains": expected in text}.get(name, False)


def pick_of(*keys: str | int) -> str:
    def part(key: str | int) -> str:
        if isinstance(key, int):
            return f"[{key}]"
        return "." + (key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key, ensure_ascii=False))

    return "".join(map(part, keys)).removeprefix(".")


def call_of(function: Any, *names: str, given: list[Any]) -> str:
    """JavaScript that does what `evaluate` does with this function. `names` are its first arguments."""
    if isinstance(function, str):
        return function
    arguments = [argument for argument in given[:1] if argument != {"$undefined": True}]
    if not all(map(is_json, arguments)):
        raise Unconvertible("its argument is not JSON")
    if plain := re.fullmatch(r"\(\) => ([^{\n].*)", function["$function"]):
        return plain[1]
    first, *rest = function["$function"].splitlines()
    indent = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    source = "\n".join([first, *(line[indent:].rstrip() for line in rest)])
    return f"({source})({', '.join([*names, *(json.dumps(argument, ensure_ascii=False) for argument in arguments)])})"
