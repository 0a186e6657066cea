"""Documents as other programs write them: text in odd places, cut into pieces, or not to be read at all."""

import zipfile

import docx
import openpyxl
import pptx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from harness import case_text
from PIL import Image
from pypdf.annotations import Text

from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.base.walking import Deadline
from e2eplan.documents.reading import read_document

pytestmark = pytest.mark.fast

TRACKED = """<w:p %s><w:ins w:id="1" w:author="a"><w:r><w:t>inserted</w:t></w:r></w:ins>
<w:del w:id="2" w:author="a"><w:r><w:delText>deleted</w:delText></w:r></w:del>
<w:r><w:pict><w:txbxContent><w:p><w:r><w:t>boxed</w:t></w:r></w:p></w:txbxContent></w:pict></w:r></w:p>"""


def make_files(folder):
    document = docx.Document()
    paragraph = document.add_paragraph("Dear ")
    paragraph.add_run("NA").bold = True
    paragraph.add_run("ME, hello")
    paragraph._p.addnext(parse_xml(TRACKED % nsdecls("w")))
    document.sections[0].header.paragraphs[0].text = "For NAME only"
    document.save(folder / "letter.docx")

    book = openpyxl.Workbook()
    book.active.append(["NAME", 1.5, True, None])
    book.active["A3"], book.active["B3"].comment = "2026-01-02", openpyxl.comments.Comment("a remark", "a")
    book.active["A5"], book.active.oddHeader.left.text = "1000_x000D_", "Printed for NAME"
    book.create_sheet("Prices").append(["Price"])
    book["Prices"].append([1])
    book["Prices"].add_table(openpyxl.worksheet.table.Table(displayName="prices", ref="A1:A2"))
    book.save(folder / "book.xlsx")

    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "grouped NAME"
    shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "in a cell"
    deck.save(folder / "deck.pptx")

    writer = pypdf.PdfWriter()
    writer.add_blank_page(99, 99)
    writer.add_annotation(0, Text(text="a note for Ada\nLovelace, con\ufb01dential", rect=(0, 0, 9, 9)))
    writer.write(folder / "noted.pdf")
    writer.encrypt("key", algorithm="RC4-128")
    writer.write(folder / "locked.pdf")
    Image.new("RGB", (9, 9)).save(folder / "scan.pdf")

    with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/b.txt", "plain")
        archive.write(folder / "letter.docx", "letter.docx")
    with zipfile.ZipFile(folder / "twice.zip", "w") as archive, pytest.warns(match="Duplicate name"):
        archive.writestr("a.txt", "secret")
        archive.writestr("a.txt", "plain")
    (folder / "cut.docx").write_bytes((folder / "letter.docx").read_bytes()[:900])


def probe(name, demand):
    return f"{{file: {name}, as: document, within: {2 if 'not:' in demand else 20}s, {demand}}}"


CASES = {
    "passed-word": (
        "",
        probe("letter.docx", "pick: paragraphs, equals: ['Dear NAME, hello', inserted]"),
        probe("letter.docx", "pick: text, contains: [boxed, For NAME only]"),
    ),
    "passed-excel": (
        "",
        probe("book.xlsx", """pick: sheets.Sheet, equals: [[NAME, 1.5, true], [], ['2026-01-02'], [], ["1000\\r"]]"""),
        probe("book.xlsx", "pick: text, contains: [a remark, Printed for NAME]"),
    ),
    "passed-powerpoint": (
        "",
        probe("deck.pptx", "pick: slides, like: [{title: null, paragraphs: [grouped NAME], tables: [[[in a cell]]]}]"),
    ),
    "passed-pdf-and-zip": (
        "",
        probe("noted.pdf", "pick: 'pages[0]', contains: a note"),
        probe("all.zip", "pick: members, like: {a/b.txt: plain}"),
        probe("all.zip", "pick: text, contains: boxed"),
    ),
    "passed-written": (
        "{write: new.pptx, with: {slides: [One, {title: Two, paragraphs: [a, b], notes: said}]}}, "
        "{write: new.xlsx, with: {sheets: {S: [['=1+1', {formula: 1+1}]]}}}",
        probe("new.pptx", "pick: slides, like: [{title: One}, {paragraphs: [a, b], notes: said}]"),
        probe("new.xlsx", "pick: sheets.S, equals: [['=1+1', {formula: 1+1}]]"),
    ),
    "passed-replaced": (
        "{each: [letter.docx, book.xlsx, deck.pptx], do: [{write: '${{ item }}', with: {replace: {NAME: 'A & <b>'}}}]}",
        probe("letter.docx", "pick: text, contains: ['Dear A & <b>, hello', For A & <b> only, boxed]"),
        probe("book.xlsx", "pick: 'sheets.Sheet[0]', equals: [A & <b>, 1.5, true]"),
        probe("deck.pptx", "pick: text, contains: grouped A & <b>"),
    ),
    "passed-an-escape-is-no-text": (
        "{write: book.xlsx, with: {replace: {'000': 500, NAME: Ada}}}",
        probe("book.xlsx", 'pick: text, contains: ["1500\\r", Printed for Ada]'),
    ),
    "failed-a-column  # says: `Price` names a column": ("{write: book.xlsx, with: {replace: {Price: Cost}}}",),
    "failed-a-line-break  # says: a line break": ('{write: letter.docx, with: {replace: {NAME: "a\\nb"}}}',),
    "failed-over-two-lines  # says: not to contain": (
        "",
        probe("noted.pdf", "pick: text, not: {contains: Ada Lovelace}"),
    ),
    "failed-a-ligature  # says: not to contain": ("", probe("noted.pdf", "pick: text, not: {contains: confidential}")),
    "failed-nothing-to-replace  # says: has the text `NOME`": ("{write: letter.docx, with: {replace: {NOME: a}}}",),
    "failed-in-a-header  # says: not to contain": ("", probe("letter.docx", "pick: text, not: {contains: only}")),
    "failed-read-as-text  # says: `as: document`": (
        "",
        "{file: letter.docx, encoding: latin-1, not: {contains: Dear}, within: 300ms}",
    ),
    "failed-only-a-picture  # says: is only a picture": ("", probe("scan.pdf", "pick: text, not: {contains: a}")),
    "failed-damaged  # says: cut.docx is not a valid .docx file": (
        "",
        probe("cut.docx", "pick: text, not: {contains: a}"),
    ),
    "failed-twice  # says: more than one a.txt": ("", probe("twice.zip", "pick: text, not: {contains: secret}")),
    "failed-locked  # says: has a password": ("", probe("locked.pdf", "pick: text, contains: a")),
}


def test_each_case_gets_its_verdict(project):
    make_files(project.write("plans/files/readme.txt", "").parent)
    cases = "".join(
        case_text(name, how, ", ".join(claims) or "{expr: '1', equals: 1}") for name, (how, *claims) in CASES.items()
    )
    project.check_plan(project.write("plans/plan.yaml", f"prepare: [{{copy: files, to: .}}]\ncases:\n{cases}"))


@pytest.mark.parametrize(
    ("name", "limit", "seconds", "says"),
    [
        ("all.zip", "UNPACKED_BYTES", 9, "too large to read"),
        ("book.xlsx", "SHEET_CELLS", 9, "too large to read"),
        ("book.xlsx", None, -1, "within the step's time limit"),
    ],
)
def test_a_document_past_a_limit_is_refused(tmp_path, monkeypatch, name, limit, seconds, says):
    make_files(tmp_path)
    if limit:
        monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Failure, match=says):
        read_document((tmp_path / name).read_bytes(), tmp_path / name, Deadline(seconds))
