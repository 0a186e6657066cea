"""The code in a Vue or Svelte component: its scripts, and the functions that are written in its markup."""

import re
from collections.abc import Iterator

COMPONENTS = (".vue", ".svelte")

_BLOCK = re.compile(
    r"""<!--.*?-->|<(script|style)(?=[\s>])((?:"[^"]*"|'[^']*'|[^>"'])*)(?<!/)>(.*?)</\1\s*>""", re.DOTALL
)
_LANGUAGE = re.compile(r"""\blang=["']?(tsx|ts)""")
_VUE_BINDING = re.compile(r"""\s(?:[@:]|v-on|v-bind)[^\s=>]*=(["'])(.*?)\1""", re.DOTALL)
_SVELTE_BINDING = re.compile(r"=\"?\{")
_BRACE = re.compile(r"""[{}]|//[^\n]*|(["'`])(?:\\.|(?!\1).)*\1""", re.DOTALL)
_A_FUNCTION = re.compile(r"=>|\bfunction\b")


def code_of(text: str, suffix: str) -> tuple[str, str]:
    """The text with spaces in place of all else, and the ending of a script in its language."""
    scripts = [block for block in _BLOCK.finditer(text) if block[1] == "script"]
    markup = _BLOCK.sub(lambda block: " " * len(block[0]), text)
    bindings = (it.span(2) for it in _VUE_BINDING.finditer(markup)) if suffix == ".vue" else _in_braces(markup)
    functions = [(start, end, "(", ")") for start, end in bindings if _A_FUNCTION.search(text, start, end)]
    code = ""
    for start, end, before, after in sorted([*((*it.span(3), "\n", "\n") for it in scripts), *functions]):
        code += f"{';':>{start - len(code) - 1}}{before}{text[start:end]}{after}"
    language = _LANGUAGE.search(" ".join(script[2] for script in scripts))
    return code, f".{language[1]}" if language else ".js"


def _in_braces(markup: str) -> Iterator[tuple[int, int]]:
    at = 0
    while opening := _SVELTE_BINDING.search(markup, at):
        at, depth = opening.end(), 1
        for sign in _BRACE.finditer(markup, at):
            if not (depth := depth + {"{": 1, "}": -1}.get(sign[0], 0)):
                yield at, sign.start()
                at = sign.end()
                break
