"""A document's content, for `file` with `as: document`."""

import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from e2eplan.base import limits
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Gap, Reading, WiderText, decoded, gathered, joined
from e2eplan.base.source import as_text
from e2eplan.base.walking import Deadline, SearchTimedOut
from e2eplan.documents import office_xml
from e2eplan.documents.kinds import READABLE, is_document

Value = dict[str, Any]  # a field may be a reading

# The parts that hold text which a reader sees, besides the body, the sheets and the slides themselves.
_ASIDE = re.compile(r"(header|footer|footnotes|endnotes|[cC]omment|chart|diagrams/data|drawings/drawing)[^/]*\.xml$")
_FOREIGN = re.compile(r"/embeddings/|afchunk", re.IGNORECASE)
_ENCRYPTED = b"\xd0\xcf\x11\xe0"  # the container of Office files with a password, and of those before 2007


def read_document(data: bytes, path: Path, deadline: Deadline) -> Reading:
    """Raises NotYet for one that is damaged, as the app may be half-way through writing it."""
    if (reader := _READERS.get(suffix := path.suffix.lower())) is None:
        raise Failure(f"`as: document` reads {', '.join(READABLE)}, and not {path.name}")
    if data.startswith(_ENCRYPTED):
        raise Failure(f"{path.name} has a password, or is in an Office format from before 2007")
    try:
        return gathered(reader(data, path, deadline))
    except Failure:
        raise
    except SearchTimedOut:
        raise Failure(f"{path.name} could not be read within the step's time limit") from None
    except Exception as error:  # each library has many ways to say that a file is damaged
        raise NotYet(f"{path.name} is not a valid {suffix} file: {error or type(error).__name__}") from None


def _whole_text(texts: list[str], archive: zipfile.ZipFile, path: Path, deadline: Deadline) -> Reading:
    """`texts`, and then headers, notes, comments, charts and drawings."""
    for name in filter(_ASIDE.search, sorted(archive.namelist())):
        deadline.check(path)
        texts = [*texts, *filter(None, office_xml.texts_in(office_xml.parsed(archive.read(name))))]
    text = Reading("\n".join(texts))
    if any(map(_FOREIGN.search, archive.namelist())):
        return text.lacking(Gap(f"another file is embedded in {path.name}, and is not read"))
    return text


def _word(data: bytes, path: Path, deadline: Deadline) -> Value:
    import docx

    archive = office_xml.open_office(data, path.name)
    body = office_xml.parsed(docx.Document(io.BytesIO(data)).part.blob)
    loose = (it for it in office_xml.paragraphs_in(body) if not office_xml.is_inside(it, "{*}tc", "{*}p"))
    return {
        "text": _whole_text(office_xml.texts_in(body), archive, path, deadline),
        "paragraphs": list(map(office_xml.text_of, loose)),
        "tables": office_xml.tables_in(body),
    }


def _cell(value: Any, written: Any) -> Any:
    if value is None and written.data_type == "f":  # no program has computed it yet
        return {"formula": str(getattr(written.value, "text", written.value)).removeprefix("=")}
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, str):
        return office_xml.unescaped(value)
    return str(value) if isinstance(value, datetime.timedelta) else value


def _excel(data: bytes, path: Path, deadline: Deadline) -> Value:
    import openpyxl

    archive, cells = office_xml.open_office(data, path.name), 0
    books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
    sheets: dict[str, list[list[Any]]] = {}
    for values, formulas in zip(*(book.worksheets for book in books), strict=True):
        rows = sheets[values.title] = []
        for sheet in (values, formulas):
            sheet.reset_dimensions()  # some programs state too small a size, and rows beyond it would be lost
        for computed, written in zip(values.iter_rows(values_only=True), formulas.iter_rows(), strict=True):
            deadline.check(path)
            if (cells := cells + len(computed) + 1) > limits.SHEET_CELLS:
                raise Failure(f"{path.name} is too large to read: it has more than {limits.SHEET_CELLS:,} cells")
            rows.append(_trimmed(list(map(_cell, computed, written)), None))
        _trimmed(rows, [])
    lines = [
        line
        for name, rows in sheets.items()
        for line in (name, *("\t".join("" if cell is None else as_text(cell) for cell in row) for row in rows))
    ]
    for name in (name for name in archive.namelist() if re.search(r"/(work|chart)sheets/[^/]+\.xml$", name)):
        lines += office_xml.printed_around(archive.read(name))
    return {"text": _whole_text(lines, archive, path, deadline), "sheets": sheets}


def _trimmed(items: list[Any], empty: Any) -> list[Any]:
    while items and items[-1] == empty:
        items.pop()
    return items


def _powerpoint(data: bytes, path: Path, deadline: Deadline) -> Value:
    import pptx

    archive, slides = office_xml.open_office(data, path.name), []
    texts: list[str] = []
    for slide in pptx.Presentation(io.BytesIO(data)).slides:
        deadline.check(path)
        root, title = slide.element, slide.shapes.title
        of_title = list(office_xml.paragraphs_in(title.element)) if title is not None else []
        loose = (it for it in office_xml.paragraphs_in(root) if not office_xml.is_inside(it, "{*}tc"))
        frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        slides.append(
            {
                "title": "\n".join(map(office_xml.text_of, of_title)) or None,
                "paragraphs": [text for it in loose if it not in of_title and (text := office_xml.text_of(it))],
                "tables": office_xml.tables_in(root),
                "notes": (notes := (frame and frame.text) or None),
            }
        )
        texts += filter(None, [*office_xml.texts_in(root), notes])
    return {"text": _whole_text(texts, archive, path, deadline), "slides": slides}


def _pdf(data: bytes, path: Path, deadline: Deadline) -> Value:
    import pypdf

    reader, pages = pypdf.PdfReader(io.BytesIO(data)), []
    if reader.is_encrypted and not reader.decrypt(""):
        raise Failure(f"{path.name} has a password")
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text(visitor_operand_before=lambda *_: deadline.check(path))
        notes = (annotation.get_object() for annotation in page.annotations or ())
        text = "\n".join([text, *(str(it[key]) for it in notes for key in ("/Contents", "/V") if it.get(key))])
        is_picture = not text.strip() and page.images.keys()
        pages.append(Reading(text, (Gap(f"page {number} of {path.name} is only a picture"),) if is_picture else ()))
    return {"text": _as_laid_out(joined("\n", pages)), "pages": gathered(list(map(_as_laid_out, pages)))}


def _as_laid_out(read: Reading) -> Reading:
    """A PDF does not say where the layout has broken a line, so a negative also searches across each break."""
    text = read.value
    unbroken = [" ".join(text.split()), re.sub(r"-?\s*\n\s*", "", text), re.sub(r"\s*\n\s*", "", text)]
    unbroken += [unicodedata.normalize("NFKC", one) for one in unbroken]  # a font draws `fi` as one character
    return Reading(text, read.gaps, (WiderText(text, "\n".join(dict.fromkeys(unbroken))),))


def _zip(data: bytes, path: Path, deadline: Deadline) -> Value:
    archive, members = office_xml.open_zip(data, path.name), {}
    for member in (member for member in archive.infolist() if not member.is_dir()):
        deadline.check(path)
        if member.flag_bits & 1:
            raise Failure(f"{path.name} has a password")
        if member.filename in members:
            raise Failure(f"{path.name} holds more than one {member.filename}")
        inner, content = Path(member.filename), archive.read(member)
        if is_document(inner, content) and path.suffix.lower() != inner.suffix.lower():
            members[member.filename] = read_document(content, inner, deadline).part("text")
        else:
            members[member.filename] = decoded(content, f"{member.filename} in {path.name}")
    return {"text": joined("\n", list(members.values())), "members": gathered(members)}


_READERS: dict[str, Callable[[bytes, Path, Deadline], Value]] = dict(
    zip(READABLE, (_word, _excel, _powerpoint, _pdf, _zip), strict=True)
)
