"""Makes Word, Excel and PowerPoint files, and replaces text in those that exist."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline
from e2eplan.documents import office_xml
from e2eplan.documents.kinds import Content, ExcelContent, PowerPointContent, Replacement, WordContent

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_KEEPS_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def document_of(content: Content, path: Path, before: bytes | None, deadline: Deadline) -> bytes:
    out = io.BytesIO()
    try:
        match content:
            case Replacement():
                if before is None:
                    raise Failure(f"there is no {path} to replace text in")
                _replace(office_xml.open_office(before, path.name), content.replace, out, path, deadline)
            case WordContent():
                _word(content).save(out)
            case ExcelContent():
                _excel(content).save(out)
            case PowerPointContent():
                _powerpoint(content).save(out)
    except Failure:
        raise
    except Exception as error:  # the libraries refuse control characters, bad sheet names and damaged files
        raise Failure(f"{path.name} cannot be written: {repr(str(error))[1:-1] or type(error).__name__}") from None
    return out.getvalue()


def _word(content: WordContent) -> Any:
    import docx

    document = docx.Document()
    for text in content.paragraphs:
        document.add_paragraph(text)
    for rows in content.tables:
        table = document.add_table(0, max(map(len, rows)))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=False):
                cell.text = text
    return document


def _excel(content: ExcelContent) -> Any:
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for name, rows in content.sheets.items():
        sheet = book.create_sheet(name)
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values, 1):
                is_formula = isinstance(value, dict) and value.keys() == {"formula"}
                cell = sheet.cell(row, column, f"={str(value['formula']).removeprefix('=')}" if is_formula else value)
                if isinstance(value, str):  # even if it starts with `=`
                    cell.data_type = "s"
    return book


def _powerpoint(content: PowerPointContent) -> Any:
    import pptx

    deck = pptx.Presentation()
    for written in content.slides:
        slide: Any = deck.slides.add_slide(deck.slide_layouts[1])  # a title and a body
        slide.shapes.title.text = written.title or ""
        slide.placeholders[1].text = "\n".join(written.paragraphs)
        if written.notes:
            slide.notes_slide.notes_text_frame.text = written.notes
    return deck


def _replace(archive: zipfile.ZipFile, wanted: dict[str, str], out: io.BytesIO, path: Path, deadline: Deadline) -> None:
    """Part by part, as the libraries drop what they do not know when they save a file."""
    from lxml import etree

    texts = "|".join(map(re.escape, sorted(wanted, key=len, reverse=True)))
    is_excel = path.suffix.lower() == ".xlsx"
    pattern = re.compile(f"{office_xml.ESCAPE.pattern}|{texts}" if is_excel else texts)  # an escape is no text
    if not is_excel and any(re.search(r"[\n\r\t]", new) for new in wanted.values()):
        raise Failure("the new text must not hold a tab or a line break, which this format does not keep as text")
    found: Counter[str] = Counter()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as result:
        for member in archive.infolist():
            deadline.check(path)
            data, before = archive.read(member), found.total()
            if member.filename.endswith(".xml"):
                root = office_xml.parsed(data)
                for paragraph in office_xml.paragraphs_in(root, copies=True):
                    found.update(_replace_in(paragraph, pattern, wanted))
                # Excel calls a file damaged if a table names its columns otherwise than its cells do.
                for name in (str(column.get("name")) for column in root.iter("{*}tableColumn")):
                    if re.search(texts, name):
                        raise Failure(f"`{name}` names a column of a table in {path.name}, so nothing is replaced")
                if found.total() > before:
                    data = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
            result.writestr(member, data)
    for text in wanted.keys() - found.keys():
        raise Failure(f"no paragraph or cell of {path.name} has the text `{text}`, so nothing is replaced")


def _replace_in(paragraph: "Element", pattern: re.Pattern[str], wanted: dict[str, str]) -> list[str]:
    """The new text takes the formatting of the first character that it replaces."""
    pieces = list(office_xml.pieces_of(paragraph))
    whole = "".join(text for _, text in pieces)
    matches = [match for match in pattern.finditer(whole) if match[0] in wanted]
    characters = list(whole) if matches else []
    for match in matches:
        characters[match.start() : match.end()] = [wanted[match[0]], *[""] * (len(match[0]) - 1)]
    start = 0
    for element, text in pieces if matches else ():
        new, start = "".join(characters[start : start + len(text)]), start + len(text)
        if new != text:
            if element.text is None:
                raise Failure("the text to replace must not hold a tab or a line break")
            element.text = new
            if office_xml.name_of(element) == "t" and "drawingml" not in str(element.tag):  # which allows none
                element.set(_KEEPS_SPACE, "preserve")
    return [match[0] for match in matches]
