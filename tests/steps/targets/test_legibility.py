"""Text that is in the page, but that a person cannot read, and the sound designs that look the same."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
BLANK = "blank, as none of its text can be seen"
LINE = "Your recovery code is 8841-2290"
LINES = "<br>".join(f"line {number}" for number in range(6))
NARROW = "width: 90px; overflow: hidden; white-space: nowrap"


def on(html, probe, says=PASSES):
    page = json.dumps(f"document.body.innerHTML = `{html}`; scrollTo(0, 0)")
    return f"{{eval: {page}}}, {{{probe}, within: {'5s' if says == PASSES else '1ms'}}}", says


def inked(ink, ground, says=PASSES):
    html = f"<div style='background: {ground}'><p data-testid=it style='color: {ink}'>Hello</div>"
    return on(html, "visible: it", says)


def under_a_bar(room):
    bar = "<div style='position: absolute; inset: 70px 0 0; background: silver'></div>"
    lines = (
        f"<div style='height: 100%; overflow: auto'><p data-testid=it style='padding-bottom: {room}px'>{LINES}</div>"
    )
    return f"<div style='position: relative; height: 130px'>{lines}{bar}</div>"


def in_a_list(height, above):
    return (
        f"<div style='height: {height}px; overflow: auto'><p style='height: {above}px'><p data-testid=it>{LINES}</div>"
    )


DARK = "<style>:root { color-scheme: dark }</style><p data-testid=it style='color: %s'>Hello"
SPLASH = "<p data-testid=it>Inbox</p><div style='position: fixed; inset: 0; %s'></div>"
VEIL = "Inbox<style>b::after { content: ''; inset: 0; background: gray; %s }</style><b data-testid=it></b>"
ROLES = "<p data-testid=it><select><option>Member<option>Admin</select>"
DRAWING = "<svg>%s<text data-testid=it y=20 fill=white>42</text></svg>"
BUTTON = "<button data-testid=it style='color: white; background: white; border: 1px solid %s'>Save</button>"
ROWS = [
    inked("oklch(0.21 0 0)", "oklch(0.2 0 0)", BLANK),
    inked("oklch(0.9 0 0)", "oklch(0.2 0 0)"),
    inked("rgba(0, 0, 0, 0.87)", "#121212", BLANK),
    inked("rgba(255, 255, 255, 0.5)", "#121212"),
    inked("white", "linear-gradient(white, #fafafa)", BLANK),
    inked("white", "linear-gradient(white, navy)"),
    on(DARK % "#111", "visible: it", BLANK),
    on(DARK % "white", "visible: it"),
    on(DRAWING % "", "visible: it", BLANK),
    on(DRAWING % "<rect width=50 height=30 />", "visible: it"),
    on(BUTTON % "white", "visible: it", BLANK),
    on(BUTTON % "black", "visible: it"),
    on("<select data-testid=it style='color: white; background: white'><option>A</select>", "visible: it", "colour"),
    on("<input data-testid=it value=A style='color: transparent; background: white'>", "visible: it"),
    on("<div data-testid=it role=alert style='padding: 8px'></div>", "visible: it", "it is empty"),
    on("Name<div data-testid=it class=field-error style='height: 8px'></div>", "hidden: it"),
    on("<div data-testid=it class=message-list style='height: 80px'></div>", "visible: it"),
    on("<div data-testid=it role=status style='height: 8px; border: 1px solid'></div>", "visible: it"),
    on("<img data-testid=it width=80 height=80>", "visible: it", "a picture that has no source"),
    on("<img data-testid=it width=80 height=80 data-src=later.png>", "visible: it"),
    on(f"<p data-testid=it style='{NARROW}'>{LINE}", "text: it, contains: '2290'", "Your recovery"),
    on(f"<p data-testid=it style='{NARROW}; overflow: auto'>{LINE}", "text: it, contains: '2290'"),
    on(f"<a data-testid=it style='{NARROW}; display: block'>{LINE}", "text: it, contains: '2290'"),
    on("<p data-testid=it style='zoom: 0.1'>Hello", "visible: it", BLANK),
    on("<p data-testid=it style='filter: blur(8px)'>Hello", "text: it, equals: Hello", "too blurred to read"),
    on("<p data-testid=it style='filter: blur(1px)'>Hello", "text: it, equals: Hello"),
    on(VEIL % "position: fixed", "hidden: it", "it is visible"),
    on(VEIL % "position: fixed; display: none", "hidden: it"),
    on("<p>Status: <b hidden>Paid</b>", "visible: {text: 'Status: Paid'}", "within 1ms"),
    on("<p>Status: <b>Paid</b>", "visible: {text: 'Status: Paid'}"),
    on(ROLES, "visible: {testid: it, has_text: Admin}", "within 1ms"),
    on(ROLES, "visible: {testid: it, has_text: Member}"),
    on(ROLES, "visible: {css: select, has_text: Admin}"),
    on("<p data-testid=it>Note <textarea id=note>Old</textarea>", "eval: note.value = 'New'"),
    ("{text: it, equals: Note New}, {visible: {text: Old}, within: 1ms}", "within 1ms"),
    on(under_a_bar(0), "text: it, contains: line 5", "at its end covered by <div"),
    on(under_a_bar(90), "text: it, contains: line 5"),
    on(under_a_bar(90), "showing: it", "at its end covered by <div"),
    on(SPLASH % "background: linear-gradient(navy, purple)", "visible: it", "wholly covered"),
    on(SPLASH % "background: linear-gradient(navy, transparent)", "visible: it"),
    on(SPLASH % "background: white; pointer-events: none", "visible: it", "wholly covered"),
    on(SPLASH % "background: white; pointer-events: none; opacity: 0", "visible: it"),
    on(in_a_list(200, 160), "showing: it", "partly out of view"),
    on(in_a_list(200, 20), "showing: it"),
    on(in_a_list(50, 0), "showing: it"),  # it could never be all in view
    on(f"<p data-testid=it style='position: fixed; left: 95%; white-space: nowrap'>{LINE}", "showing: it", "partly"),
    on(f"<div style='height: 5px; overflow: hidden'><p data-testid=it style='position: fixed'>{LINE}", "showing: it"),
]


@pytest.mark.slow(seconds=4)
def test_what_can_be_read(project):
    check_rows(project, APP, ROWS)
