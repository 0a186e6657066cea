"""The XML inside Office files. Their libraries pass over text boxes and tracked insertions, so text is read here."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import TYPE_CHECKING

from e2eplan.base import limits
from e2eplan.base.errors import Failure

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_PRINTED = [page + place for page in ("odd", "even", "first") for place in ("Header", "Footer")]  # of a sheet
_PARAGRAPHS = (
    "{*}p",
    "{*}si",
    "{*}is",
    "{*}text",
    *(f"{{*}}{name}" for name in _PRINTED),
)  # of Word and drawings; of Excel
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A second copy for old programs, a moved text's old place, a word's reading, and settings.
_NOT_SHOWN = ("{*}Fallback", "{*}moveFrom", "{*}rPh", "{*}pPr", "{*}sdtPr")


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES or len(members) > limits.ZIP_MEMBERS:
        size = f"{limits.UNPACKED_BYTES // 2**20} MB or {limits.ZIP_MEMBERS:,} files"
        raise Failure(f"{name} is too large to read: unpacked, it is more than {size}")
    return archive


def open_office(data: bytes, name: str) -> zipfile.ZipFile:
    if b"purl.oclc.org/ooxml/" in (archive := open_zip(data, name)).read("_rels/.rels"):
        raise Failure(f"{name} is saved as Strict Open XML, which cannot be read; save it in the usual format")
    return archive


def parsed(xml: bytes) -> "Element":
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def name_of(element: "Element") -> str:
    return str(element.tag).rpartition("}")[2]


def is_inside(element: "Element", *tags: str) -> bool:
    return any(next(element.iterancestors(tag), None) is not None for tag in tags)


def paragraphs_in(root: "Element", *, copies: bool = False) -> Iterator["Element"]:
    return (found for found in root.iter(*_PARAGRAPHS) if copies or not is_inside(found, *_NOT_SHOWN))


def pieces_of(paragraph: "Element") -> Iterator[tuple["Element", str]]:
    """Its own text, in the pieces that formatting has cut it into. A text box inside has its own paragraphs."""
    if name_of(paragraph) in ("text", *_PRINTED) and paragraph.text:  # `text` is a comment of the newer kind
        yield paragraph, paragraph.text
    todo = list(reversed(paragraph))
    while todo:
        name = name_of(element := todo.pop())
        if name == "t":
            yield element, element.text or ""
        elif name in _CHARACTERS:
            yield element, _CHARACTERS[name]
        elif f"{{*}}{name}" not in (*_PARAGRAPHS, *_NOT_SHOWN):
            todo += reversed(element)


def text_of(paragraph: "Element") -> str:
    return "".join(text for _, text in pieces_of(paragraph))


def printed_around(sheet: bytes) -> list[str]:
    """A sheet's headers and footers, with Excel's codes for their place and font."""
    found = re.search(rb"<(\w+:)?headerFooter\b.*</(\w+:)?headerFooter>", sheet, re.DOTALL)
    return texts_in(parsed(re.sub(rb"(</?)\w+:", rb"\1", found[0]))) if found else []


def unescaped(text: str) -> str:
    """Excel writes a control character as `_x000D_`."""
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def texts_in(root: "Element") -> list[str]:
    return list(map(text_of, paragraphs_in(root)))


def tables_in(root: "Element") -> list[list[list[str]]]:
    """A table inside a cell counts as that cell's text."""

    def own(parent: "Element", tag: str) -> list["Element"]:
        return [found for found in parent.iter(tag) if next(found.iterancestors(parent.tag)) is parent]

    tables = [table for table in root.iter("{*}tbl") if not is_inside(table, "{*}tbl", *_NOT_SHOWN)]
    return [[["\n".join(texts_in(cell)) for cell in own(row, "{*}tc")] for row in own(it, "{*}tr")] for it in tables]
