"""A list that draws only some of its rows cannot show that something is absent from it."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
LIST = """document.body.innerHTML = `<h1 data-testid=head>Rows</h1>
  <div data-testid=list style="height: 200px; overflow: auto"><div id=rows style="position: relative"></div></div>`;
globalThis.draw = (count, first = 0) => {
  rows.style.height = `${count * 20}px`;
  rows.innerHTML = Array.from({ length: Math.min(count - first, 14) }, (_, at) => first + at).map((at) =>
    `<p role=listitem data-testid=row-${at} style="position: absolute; top: ${at * 20}px">Row ${at}</p>`).join('');
  rows.parentElement.scrollTop = first * 20;
};
draw(1000)"""
PADDED = "rows.innerHTML = `${'<p>A row</p>'.repeat(30)}<div style='height: 1500px'></div>`; rows.style.cssText = ''"
UNDRAWN = 'the list <div id="rows"> draws only the rows near its view'
DENIALS = (
    "hidden: {text: Row 500}",
    "hidden: {text: Row 500, in: list}",
    "hidden: row-500",
    "count: {role: listitem, has_text: Row 500}, equals: 0",
    "text: list, not: {contains: Row 500}",
    "texts: {role: listitem}, not: {contains: Row 500}",
)
ROWS = [
    (f"{{eval: {json.dumps(LIST)}}}, {{visible: row-3}}, {{text: list, contains: Row 3}}", PASSES),
    *((f"{{{it}, within: 300ms}}", UNDRAWN) for it in DENIALS),
    ("{hidden: error}, {hidden: {role: dialog}}, {hidden: {text: Row 500, in: head}}", PASSES),
    ("{text: row-3, not: {contains: '500'}}, {hidden: {css: b, in: row-3}}", PASSES),
    ("{eval: 'draw(1000, 990)'}, {hidden: row-500, within: 300ms}", UNDRAWN),
    ("{eval: \"rows.style.fontFamily = 'monospace'\"}, {hidden: {text: Saving}}", PASSES),
    ("{text: list, not: {contains: Row 500}, within: 300ms}", UNDRAWN),
    ("{eval: 'draw(14)'}, " + ", ".join(f"{{{it}}}" for it in DENIALS), PASSES),
    (f"{{eval: {json.dumps(PADDED)}}}, {{text: list, not: {{contains: '500'}}}}", PASSES),
    (
        "{eval: 'void (rows.parentElement.onscroll = () => {})'}, {text: list, not: {contains: '500'}, within: 300ms}",
        UNDRAWN,
    ),
    ("{eval: \"rows.style.position = 'relative'; draw(4); rows.style.height = '9999px'\"}, {hidden: row-500}", PASSES),
]


@pytest.mark.slow(seconds=6)
def test_absence_needs_all_the_rows(project):
    check_rows(project, APP, ROWS)
