"""Spells a normalised Windows path as other systems do, so that one golden file or cassette fits them all."""

import re
from collections.abc import Iterable

_NAME = r"""[^\s"'`<>|:*?\\/]+"""
_SEPARATORS = {"": r"[\\/]", "|json": r"(?:\\\\|/)", "|posix": "/"}  # by the spelling of the folder


def with_slashes(text: str, folders: Iterable[str]) -> str:
    r"""`{{workspace}}\a\b` becomes `{{workspace}}/a/b`, for the tokens that `folders` names."""
    names = "|".join(map(re.escape, folders))
    for way, separator in _SEPARATORS.items():
        path = rf"(?:(?<=file://)/)?\{{\{{({names}){re.escape(way)}\}}\}}((?:{separator}{_NAME})*)"
        text = re.sub(path, lambda found: "{{" + found[1] + "}}" + re.sub(r"\\+", "/", found[2]), text)
    return text
