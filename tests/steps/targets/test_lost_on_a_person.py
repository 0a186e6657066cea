"""What is in the page, but lost on a person, is not shown. What they see under another description is not absent."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
SAVED = "<p data-testid=it>Saved</p>"
SHOWN = "visible: it", "text: it, equals: Saved", "texts: it, equals: [Saved]"
ALL_OVER = "position: fixed; inset: 0; background:"
NARROW = "<p data-testid=it style='width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis'>"
THEME = "<p data-testid=it>Theme <select><option>Light<option>Dark</select>"
PASSAGE = "<div data-testid=it style='width: 200px; {}'>Start " + "and so on " * 20 + "End</div>"
CLAMP = "overflow: hidden; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2"
LIST = "<div style='display: {}'><div style='order: {}'><p data-testid=it>A</div><p data-testid=it>B<p data-testid=it>C"
PASSWORD = "<input data-testid=it type=password value=abc>"
START, END = "text: it, contains: Start and so", "text: it, contains: End"
DELETE = "hidden: {role: button, name: Delete}"
HIDDEN_WINDOW = (
    "globalThis.unshown = new (main.constructor)({show: false}); await unshown.loadURL('data:text/html,<title>Late')"
)


def on(html, *probes, says=PASSES):
    page = json.dumps(f"document.body.innerHTML = `<h1>Page</h1>{html}`; scrollTo(0, 0)")
    limit = "" if says == PASSES else ", within: 200ms"
    return [(f"{{eval: {page}}}, {{{probe}{limit}}}", says) for probe in probes]


def in_main(script):
    return f'{{eval: "{script}; 0", process: main}}'


ROWS = [
    *on("<p>Error: disk full</p>", "hidden: {text: Error}", "count: {text: Error}, equals: 0", says="longer message"),
    *on("<p>Error: disk full</p>", "hidden: {text: {matches: ^Error$}}"),
    *on(
        "<p>Unsaved changes<p>Task 10<p>Task 1 copy<p>Task 1.txt<p>Errors: 0</p><li>Dune: Part Two<p hidden>Failed!",
        *(f"hidden: {{text: {it}}}" for it in ("Saved", "Task 1", "Errors", "Dune", "Failed")),
    ),
    *on("<table><tr><td>Ada<td>Admin</table>", "hidden: {role: row, name: Ada}", says="a row whose name contains"),
    *on("<table><tr><td>Adam<td>Admin<tr><td>Ada copy</table>", "hidden: {role: row, name: Ada}"),
    *on("<div aria-hidden=true><button>Delete</button></div>", DELETE, says="under `aria-hidden`"),
    *on("<div aria-hidden=true><button hidden>Delete</button><b role=img>x</b></div>", DELETE, "hidden: {role: img}"),
    *on(f"{SAVED}<div style='{ALL_OVER} white'></div>", *SHOWN, says="wholly covered by <div"),
    *on(f"{SAVED}<div style='{ALL_OVER} white'></div>", "hidden: it", says="it is visible"),
    *on(
        "<div style='background: #eee'><p data-testid=it style='position: relative; z-index: -1'>Saved</div>",
        SHOWN[1],
        says="wholly covered",
    ),
    *on(
        "<style>body { background: #eee }</style><p data-testid=it style='position: relative; z-index: -1'>Saved",
        *SHOWN,
    ),
    *on(f"{SAVED}<div style='{ALL_OVER} white'><div role=dialog style='height: 100%'></div></div>", *SHOWN),
    *on(f"{SAVED}<div role=dialog style='{ALL_OVER} white'></div>", *SHOWN),
    *on(f"{SAVED}<div style='{ALL_OVER} #0008'><div style='height: 100%; background: white'></div></div>", *SHOWN),
    *on(f"<div style='margin: 400px 0 2000px'>{SAVED}</div><div style='{ALL_OVER} white; top: 420px'></div>", *SHOWN),
    *on(f"<div style='background: #121212; color: black'>{SAVED}</div>", SHOWN[0], says="blank"),
    *on(f"<div style='background: #121212; color: #555'>{SAVED}</div>", *SHOWN),
    *on("<input data-testid=it value=Saved style='color: white; background: white'>", SHOWN[1], says="the colour of"),
    *on("<input data-testid=it value=Saved>", *SHOWN),
    (
        on(
            "<img id=picture data-testid=it src='data:image/png,x' width=40 height=40>",
            "state: picture.complete, equals: true",
        )[0][0],
        PASSES,
    ),
    *((f"{{{it}: it, within: 200ms}}", "a picture that did not load") for it in ("visible", "showing")),
    (
        "{eval: \"picture.src = document.createElement('canvas').toDataURL(); await picture.decode()\"}, "
        "{visible: it}, {showing: it}",
        PASSES,
    ),
    *on(f"<div style='height: 9000px'></div><div style='content-visibility: auto'>{SAVED}</div>", *SHOWN),
    *on(f"{NARROW}1,234,567.89</p>", "text: it, contains: '567'", says="an amount that an ellipsis cuts short"),
    *on(f"{NARROW}A long name for a note</p>", "text: it, equals: A long name for a note"),
    *on(THEME, "text: it, equals: Theme Light", "text: {css: select}, equals: Light"),
    *on(THEME, "text: it, contains: Dark", says='"Theme Light"'),
    *on(THEME, "text: it, not: {contains: Dark}", says="what its fields hold"),
    *on(PASSAGE.format("height: 20px; overflow: hidden"), END, says="Start and so"),
    *on(PASSAGE.format("height: 20px; overflow: hidden"), START, "text: it, not: {contains: End}"),
    *on(PASSAGE.format("height: 20px; overflow: hidden auto"), END),
    *on(PASSAGE.format("line-height: 0.9; overflow: hidden"), START, END),
    *on(PASSAGE.format(CLAMP), END, f"text: it, equals: Start {'and so on ' * 20}End", says="Start and so"),
    *on(PASSAGE.format(CLAMP), START),
    *on(f"<div style='height: 2000px'></div>{SAVED}", "showing: it", says="scrolled out of view; write a `scroll`"),
    ("{visible: it}, {scroll: it}, {showing: it}", PASSES),
    *on(LIST.format("flex; flex-direction: column-reverse", 0), "texts: it, equals: [C, B, A]"),
    *on(LIST.format("grid", 1), "texts: {css: p}, equals: [B, C, A]"),
    *on(LIST.format("block", 1), "texts: it, equals: [A, B, C]"),
    *on(PASSWORD, "text: it, equals: abc", says="•••"),
    *on(PASSWORD, "value: it, equals: abc", "text: it, not: {contains: abc}"),
    *on(f"<h2>{PASSAGE.format(CLAMP)}</h2>", END),
    *on("<pre data-testid=it>a\n  b</pre>", 'text: it, equals: "a\\n  b"', says="read as one space"),
    (f"{in_main(HIDDEN_WINDOW)}, {{windows: , pick: '[?!visible].title', contains: Late}}", PASSES),
    ("{windows: , pick: '[].title', contains: Late, within: 200ms}", "a window that has never been shown"),
    ("{windows: , length: 3, within: 200ms}", "a window that has never been shown"),
    (f"{in_main('unshown.show()')}, {{windows: , length: 3}}", PASSES),
    (f"{in_main('unshown.show()')}, {{windows: , pick: '[].title', contains: Late}}", PASSES),
    (f"{in_main('unshown.hide()')}, {{windows: , pick: '[].title', contains: Late}}", PASSES),
    (f"{in_main('unshown.focus()')}, {{windows: , pick: '[].title', contains: Late, within: 200ms}}", "not come back"),
    (f"{in_main('unshown.show()')}, {{windows: , pick: '[].title', contains: Late}}", PASSES),
]


@pytest.mark.slow(seconds=8)
def test_both_sides_of_each_rule(project):
    check_rows(project, APP, ROWS)
