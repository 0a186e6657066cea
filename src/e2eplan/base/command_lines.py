"""A command as a person would type it into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def shown_command(words: Iterable[str]) -> str:
    return " ".join(map(windows_word if sys.platform == "win32" else shlex.quote, words))


def windows_word(word: str) -> str:
    r"""Double quotes are the only ones that both cmd and PowerShell know. One inside is doubled, as cmd has no `\"`."""
    if re.fullmatch(r"[\w+:./\\-]+", word):
        return word
    return '"' + re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", word).replace('"', '""') + '"'
