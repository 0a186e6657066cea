"""`fill`, `type`, `upload` and `scroll` on sound designs, and on those that would stop a person."""

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

SOON = "within: 300ms"
ROWS = [
    ("{goto: fields.html}, {write: a.txt, with: a}, {write: b.txt, with: b}", PASSES),
    ("{fill: deaf, with: x, within: 1s}", "a click there did not give it the focus"),
    (f"{{type: deaf, with: x, {SOON}}}", "has `pointer-events: none`"),
    ("{eval: \"document.body.style.pointerEvents = 'none'\"}", PASSES),
    (f"{{fill: plain, with: x, {SOON}}}", "so a click cannot give it the focus"),
    ("{eval: \"document.body.style.pointerEvents = ''\"}", PASSES),
    ("{fill: wrapped, with: a b}, {value: wrapped, equals: a b}", PASSES),
    ("{fill: no-spaces, with: buy milk}", "the app swallows the key `Space`"),
    ("{fill: no-spaces, with: milk}, {value: no-spaces, equals: milk}", PASSES),
    ("{fill: masked, with: 12-34}, {value: masked, equals: 12-34}", PASSES),
    ("{fill: remounted, with: milk}", "loses the focus"),
    ("{fill: shy, with: milk}, {value: shy, equals: milk}", PASSES),
    ("{type: message, with: a你好b}, {state: heard, equals: [compositionstart, compositionend 你好]}", PASSES),
    ("{type: message, with: shi jie, composing: true}, {press: Enter}, {text: status, equals: chose a word}", PASSES),
    ("{value: message, equals: a你好bshi jie}, {type: , with: 世界}, {value: message, equals: a你好b世界}", PASSES),
    ("{type: message, with: ok, composing: true}, {type: message, with: OK}, {press: Enter}", PASSES),
    ('{text: status, equals: sent}, {value: message, equals: "a你好b世界OK\\n"}', PASSES),
    (f"{{upload: unwired, with: a.txt, {SOON}}}", "nothing listens for a click on <button>"),
    ("{upload: under-a-button, with: a.txt, within: 1s}", "was clicked, and no file chooser opened"),
    ("{upload: wired, with: a.txt}, {text: status, equals: a.txt}", PASSES),
    ("{upload: labelled, with: b.txt}, {text: status, equals: b.txt}", PASSES),
    ("{scroll: virtual, until: {text: Row 47}}, {showing: {text: Row 47}}", PASSES),
    ("{scroll: virtual, until: {text: Row 3}}", 'virtual is at its end, and nothing matches {text: "Row 3"}'),
    ("{scroll: virtual, by: [0, -100], until: {text: Row 3}}, {showing: {text: Row 3}}", PASSES),
    ("{scroll: feed, until: {text: Post 29}}, {showing: {text: Post 29}}", PASSES),
    ("{scroll: feed, until: {text: Post 31}}", "feed is at its end"),
]


@pytest.mark.slow(seconds=10)
def test_a_step_does_only_what_a_person_could(project):
    check_rows(project, f"app: {{electron: {TESTS}/samples/habits}}\n", ROWS)
