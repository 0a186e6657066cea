"""A control's state is what a person meets, and a target does not miss an element by a mere icon."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
WRAPPED = "<div data-testid=it>{}</div>"
INERT = "<main inert><button data-testid=it>Send</button></main>"
SEARCH = "<div id=panel style='height: 0; overflow: hidden'><input id=field data-testid=it {}></div>"
FOCUS, TYPE = "{eval: field.focus()}", "type: , with: milk"
LIST = "<select data-testid=it onchange='title += value'><option>A<option hidden>B<option hidden>C<option value=c>C"
MILK, BESIDE = "hidden: {text: Milk}", "has an icon or another element beside it"
PULSE = "<style>@keyframes pulse { 50% { scale: 1.05 } }</style>"
RECORD = "<button data-testid=it style='animation: pulse 1s infinite' onclick='textContent = 1'>Record</button>"
COMES_UP = "<button data-testid=it onclick='out.textContent = out.title'>Go</button><p id=out title='{}'>"
RESIZABLE = "{{eval: 'main.setResizable({})', process: main}}"


def on(html, *steps, says=PASSES, first=""):
    page = json.dumps(f"document.body.innerHTML = `<h1>Page</h1>{html}<p id=last>`; scrollTo(0, 0)", ensure_ascii=False)
    limit = "" if says == PASSES else ", within: 200ms"
    return [(", ".join(filter(None, [f"{{eval: {page}}}", first, f"{{{it}{limit}}}"])), says) for it in steps]


STATES = [
    *on(WRAPPED.format("<button disabled>Send</button>"), "enabled: it", says="it is disabled"),
    *on(WRAPPED.format("<button disabled>Send</button>"), "disabled: it"),
    *on(WRAPPED.format("<input><button disabled>Clear</button>"), "enabled: it"),
    *on(WRAPPED.format("<button>A</button><button disabled>B</button>"), "enabled: it", says="several controls"),
    *on(WRAPPED.format("<input type=checkbox checked>"), "checked: it"),
    *on(WRAPPED.format("<input type=checkbox>"), "checked: it", says="not checked"),
    *on(WRAPPED.format("<input id=field>"), "focused: it", first=FOCUS),
    *on(WRAPPED.format("Send"), "enabled: it"),
    *on("<div data-testid=it style='cursor: not-allowed'>Send</div>", "enabled: it", says="it is disabled"),
    *on(INERT, "enabled: it", says="it is inert"),
    *on(f"{INERT}<div role=dialog>Sure?</div>", "enabled: it"),
    *on("<textarea data-testid=it readonly></textarea>", "enabled: it", "disabled: it", says="it is read-only"),
    *on("<div data-testid=it role=textbox contenteditable=false>Draft</div>", "enabled: it", says="it is read-only"),
    *on(WRAPPED.format("<textarea></textarea><textarea readonly aria-hidden=true></textarea>"), "enabled: it"),
    *on("<input data-testid=it role=combobox readonly>", "enabled: it"),
]
ABSENCE = [
    *on("<li>Milk <button>Delete</button></li>", MILK, "count: {text: Milk}, equals: 0", says=BESIDE),
    *on("<p>⚠️ Milk</p>", MILK, says=BESIDE),
    *on("<p>Milk<br>Two pints</p>", MILK, says=BESIDE),
    *on("<p style='text-transform: uppercase'>Milk</p>", "hidden: {text: MILK}", says=BESIDE),
    *on("<button><span>🗑</span> Delete</button>", "hidden: {role: button, name: Delete}", says=BESIDE),
    *on("<label>Email <span>*</span><input></label>", "hidden: {label: Email}", says=BESIDE),
    *on(
        "<li>Milk chocolate <button>Delete all</button><p>Deleted Milk<p>Milk <b>tea</b><p>C++<p hidden>⚠ Milk",
        *(MILK, "hidden: {text: C}", "hidden: {role: button, name: Delete}"),
    ),
    *on("<p id=old>tea<p>Tea", "hidden: {text: tea}", first="{visible: {text: tea}}, {eval: old.remove()}"),
    *on(COMES_UP.format("Failed to save"), "hidden: {text: Failed}", first="{click: it}", says="longer message"),
    *on(COMES_UP.format("Milk was deleted"), MILK, first="{click: it}"),
    *on(f"<p>Error reporting</p>{COMES_UP.format('Done')}", "hidden: {text: Error}", first="{click: it}"),
    *on("<div role=dialog inert aria-hidden=true>Edit</div>", "hidden: {role: dialog}", says="under `aria-hidden`"),
    *on("<div role=dialog inert aria-hidden=true style='opacity: 0'>Edit</div>", "hidden: {role: dialog}"),
]
ACTIONS = [
    *on(SEARCH.format(""), "focused: it", "focused: it, equals: false", first=FOCUS, says="nobody can see"),
    *on(SEARCH.format(""), TYPE, first=FOCUS, says="a field that is not visible"),
    *on(SEARCH.format("oninput='panel.style = null'"), TYPE, first=FOCUS),
    *on("<textarea id=field style='position: absolute; opacity: 0'></textarea>", TYPE, first=FOCUS),
    *on(LIST, "select: it, with: B", says='the option "B", but that is hidden'),
    *on(LIST, "select: it, with: [A, C]", says="takes only one option"),
    *on(LIST, "attributes: it, pick: title, equals: c", first="{select: it, with: A}, {select: it, with: C}"),
    *on(PULSE + RECORD, "text: it, equals: '1'", first="{click: it}"),
    *on(f"{PULSE}<div style='height: 3000px'></div>{RECORD}", "text: it, equals: '1'", first="{click: it}"),
    (f"{RESIZABLE.format('false')}, {{resize: [700, 500]}}", "not resizable"),
    (f"{RESIZABLE.format('true')}, {{resize: [700, 500]}}", PASSES),
]


@pytest.mark.slow(seconds=7)
def test_both_sides_of_each_rule(project):
    check_rows(project, APP, [*STATES, *ABSENCE, *ACTIONS])
