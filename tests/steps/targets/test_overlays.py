"""A stretched link and a placeholder take a click for what lies under them. Nothing else does."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/passing'}}}\n"
OPEN = "href='#' onclick='document.title = \"opened\"'"
OVER = "position: absolute; inset: 0"
LINK = f"<a {OPEN} style='{OVER}'></a>"
PSEUDO = f"<style>a::after {{ content: ''; {OVER} }}</style><a {OPEN}>Open</a>"
EDITOR = "<div contenteditable id=field data-testid=it style='height: 40px'></div>"
OPENED = "{click: it}, {state: document.title, equals: opened}"


def card(inner, above=""):
    html = f"{above}<div style='position: relative; width: 200px'>{inner}</div>"
    return f"{{eval: {json.dumps(f'document.title = 1; document.body.innerHTML = `{html}`; scrollTo(0, 0)')}}}, "


FAR = "<div style='height: 3000px'></div>"
FORWARDS = card(f"{EDITOR}<div style='{OVER}' onclick='field.focus()'>Write</div>")
ROWS = [
    (card(f"<h3 data-testid=it>Note</h3>{LINK}") + OPENED, PASSES),
    (card(f"<h3 data-testid=it>Note</h3>{PSEUDO}", FAR) + OPENED, PASSES),
    (card(f"<button data-testid=it>Delete</button>{LINK}") + "{click: it, within: 600ms}", "covered by"),
    (FORWARDS + "{fill: it, with: milk}, {text: it, equals: milk}", PASSES),
    (FORWARDS + "{click: it}, {focused: it}", PASSES),
    (card(f"{EDITOR}<div style='{OVER}'>Write</div>") + "{fill: it, with: milk, within: 600ms}", "covered by"),
]


@pytest.mark.slow(seconds=5)
def test_what_takes_the_click(project):
    check_rows(project, APP, ROWS)
