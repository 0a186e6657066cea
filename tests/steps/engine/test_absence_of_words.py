"""A word that must be absent is found however the app sends it, and wherever it shows it."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"""app: {{electron: {TESTS / "samples/sight"}}}
fixtures:
  api: {{http: {{routes: {{/find: {{body: ok}}, /feed: {{stream: [hello]}}}}}}}}
"""
SENDS = """const api = '${{ fixtures.api.url }}';
await fetch(`${api}/find?q=${encodeURIComponent('a@b c')}`);
await fetch(`${api}/find`, { method: 'POST', body: new URLSearchParams({ word: 'd@e f' }) });
const socket = new WebSocket(`${api.replace('http', 'ws')}/feed`);
await new Promise((done) => { socket.onopen = done; });
socket.send('PRIVATE')"""


def lacks(probe, word):
    return f"{{{probe}, not: {{contains: '{word}'}}, within: 500ms}}"


EVERYTHING = "network: , pick: to_string(@)"
ROWS = [
    (f"{{eval: {json.dumps(SENDS)}}}, {lacks(EVERYTHING, 'a@b d')}, {{network: , not: {{length: 0}}}}", PASSES),
    ('{network: , pick: "[?status >= `400` || failure]", length: 0}', PASSES),
    ("{network: , pick: \"[?contains(url, 'a@b c')]\", length: 0, within: 500ms}", "once the addresses are decoded"),
    ("{network: , pick: \"[?contains(url, '/feed')]\", length: 0, within: 500ms}", "with the WebSockets"),
    *((lacks(EVERYTHING, word), "it is otherwise") for word in ("a@b c", "d@e f", "PRIVATE")),
    (lacks("fixture: api, pick: 'requests[1].body'", "d@e f"), "word=d@e f"),
    ("{eval: 'await openOther(); 0', process: main}, {hidden: faded}", PASSES),
    ("{hidden: alarm, within: 500ms}", 'it is otherwise in the window "Other"'),
]


@pytest.mark.slow(seconds=8)
def test_a_word_is_found_however_it_is_sent(project):
    check_rows(project, APP, ROWS)
