"""Input fails where a hand's would, and passes on the sound designs that look the same."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
FIELD, LIST = "<input data-testid=it {}>", "<select data-testid=it><option>A<option>B</select>"
MANGLES = "mangles what is typed into it key by key"
SUGGESTS = """<input data-testid=it id=city oninput="offers.hidden = false"
onblur="setTimeout((it) => it.hidden = true, %d, window.offers ?? {})">
<p id=offers hidden data-testid=oslo %s="city.value = 'Oslo'">Oslo</p>"""
CHOOSE = "{type: it, with: Os}, {click: oslo}, {value: it, equals: Oslo, within: 300ms}"
MENU = """<style>.more div { display: none; position: absolute; top: 100%%; %s }
.more:hover div { display: block }</style>
<div class=more data-testid=more style="position: relative; width: 90px">
More<div><button data-testid=it>Go</div></div>"""
USE_THE_MENU = "{hover: more}, {click: it}"
TAGS = "if (value.endsWith(',')) { title += value; value = '' }"
LATE = "const text = value; value = title; setTimeout(() => { value = title = text }, 5)"


def on(html, steps, says=PASSES):
    return f"{{eval: {json.dumps(f'document.body.innerHTML = `{html}<p id=last>`; scrollTo(0, 0)')}}}, {steps}", says


def fills(html, text, leaves=None, says=PASSES):
    fill = f"{{fill: it, with: {json.dumps(text)}, within: {'5s' if says == PASSES else '2s'}}}"
    return on(html, f"{fill}, {{value: it, equals: {json.dumps(leaves or text)}}}", says)


def tidied(script):
    return FIELD.format(f'oninput="{script}"')


def editable(script):
    return f'<div data-testid=it contenteditable style="border: solid" oninput="{script}">Old</div>'


CLICKS = [
    *(
        on(f"<p {handler}>{control}</p>", f"{{{verb}: it, with: B, within: 500ms}}", says)
        for verb, control in (("fill", FIELD.format("")), ("type", FIELD.format("")), ("select", LIST))
        for handler, says in (("onclick='hidden = true'", "go away"), ("onmousedown='return false'", "the focus"))
    ),
    on(
        f"<p onmousedown='event.stopPropagation()'>{LIST}</p><input id=next>",
        "{select: it, with: B}, {press: Tab}, {focused: {css: '#next'}}, {value: it, equals: B}",
    ),
    fills(FIELD.format("type=date"), "2026-03-04"),
    fills(FIELD.format("type=color"), "#102030"),
    fills(FIELD.format("type=range onchange='max = value'"), "80"),
    fills(f"<label>{FIELD.format('')}<b style='position: absolute; left: 0; width: 300px'>Name</b></label>", "Ada"),
    fills(f"{FIELD.format('')}<button style='margin-left: -100px; width: 40px' onclick='it.remove()'>x</button>", "A"),
    on(
        FIELD.format("value='A long text that fills all of the field'"),
        "{type: it, with: s}, {value: it, matches: ds$}",
    ),
    on(
        "<p style='height: 2000px'></p>"
        "<iframe data-testid=frame srcdoc='<input data-testid=it onclick=value=1>'></iframe>",
        "{type: {testid: it, frame: frame}, with: '2'}, {value: {testid: it, frame: frame}, equals: '12'}",
    ),
]
KEYS = [
    fills(tidied("value = value.trim()"), "Buy milk", says=f'{MANGLES}: "Buy m" becomes "Buym"'),
    fills(tidied("value = parseFloat(value) || ''"), "12.5", says=MANGLES),
    fills(tidied("value = value.split(',').filter(Boolean)"), "a,b", says=MANGLES),
    fills(tidied("value = value.endsWith('.') ? value : parseFloat(value) || ''"), "1.05", says=MANGLES),
    fills(tidied("value = Math.max(10, value)"), "25", says=MANGLES),
    fills(tidied("value = Math.min(99, value)"), "25"),
    fills(tidied("value = Number(value.replaceAll(',', '')).toLocaleString('en')"), "12345", "12,345"),
    fills(tidied("value = value.includes('@') ? value : ''"), "ada@example.test", says=MANGLES),
    fills(tidied("value = value.trim()"), "ada@example.test"),
    fills(tidied("setSelectionRange(0, 0)"), "milk", says=MANGLES),
    fills(editable("textContent = textContent"), "Buy milk", says=MANGLES),
    fills(editable(""), "Buy milk"),
    fills(tidied("value = value.toUpperCase()"), "Buy milk", "BUY MILK"),
    fills(tidied("value = value.replaceAll(' ', '')"), "Buy milk", "Buymilk"),
    fills(tidied("value = value.replaceAll(' ', '').replace(/(....)(?=.)/g, '$1 ')"), "4242 4242 42"),
    fills(tidied(TAGS), "a,b", "b"),
    fills(tidied(LATE), "Buy milk, and tea"),
    fills(FIELD.format("type=number"), "-12.5"),
    fills("<textarea data-testid=it>Old</textarea>", "One, two\n" * 40),
]
POINTER = [
    on(SUGGESTS % (0, "onclick"), CHOOSE, '"Os"'),
    on(SUGGESTS % (60, "onclick"), CHOOSE, '"Os"'),
    on(SUGGESTS % (0, "onmousedown"), CHOOSE),
    on(SUGGESTS % (500, "onclick"), CHOOSE),
    on(MENU % "margin-top: 14px", USE_THE_MENU, "closes as the pointer crosses the gap"),
    on(MENU % "padding-top: 14px", USE_THE_MENU),
    on(MENU % "margin-top: 14px; display: block", USE_THE_MENU),
]


@pytest.mark.slow(seconds=10)
def test_both_sides_of_each_rule(project):
    check_rows(project, APP, [*CLICKS, *KEYS, *POINTER])
