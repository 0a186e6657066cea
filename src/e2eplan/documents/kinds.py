"""Which files are documents, and what a plan may write into them. Light enough for lint."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from e2eplan.base.spec import Data, Spec, Text

READABLE = (".docx", ".xlsx", ".pptx", ".pdf", ".zip")


def is_document(path: Path, data: bytes) -> bool:
    return path.suffix.lower() in READABLE and data.startswith((b"PK", b"%PDF"))


class Replacement(Spec):
    replace: Annotated[dict[Annotated[Text, Field(min_length=1)], Text], Field(min_length=1)]


class WordContent(Spec):
    paragraphs: list[Text] = []
    tables: list[Annotated[list[list[Text]], Field(min_length=1)]] = []


class ExcelContent(Spec):
    sheets: Annotated[dict[Text, list[list[Data]]], Field(min_length=1)]


class Slide(Spec):
    shorthand = "title"

    title: Text | None = None
    paragraphs: list[Text] = []
    notes: Text | None = None


class PowerPointContent(Spec):
    slides: list[Slide]


Content = Replacement | WordContent | ExcelContent | PowerPointContent
_WRITABLE: dict[str, type[Content]] = {".docx": WordContent, ".xlsx": ExcelContent, ".pptx": PowerPointContent}


def content_kind(path: Path, written: object) -> type[Content] | None:
    """What `write` makes of a mapping, if the file is a document that it can write."""
    if path.suffix.lower() not in _WRITABLE or not isinstance(written, dict):
        return None
    return Replacement if "replace" in written else _WRITABLE[path.suffix.lower()]
