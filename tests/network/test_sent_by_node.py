"""A check that a word was not sent searches what each of the main process's clients sends."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

PLAN = f"app: {{electron: {TESTS / 'samples/sight'}}}\nfixtures: {{api: {{http: {{routes: {{POST /p: {{}}}}}}}}}}\n"
URL = "'${{ fixtures.api.url }}/p'"
IN_A_HEADER, IN_THE_BODY = "{method: 'POST', headers: {'x-note': 'WORD'}}", "{method: 'POST', body: 'WORD'}"
ANSWERED = "await new Promise((done) => require('http').request({}, {}, done).end({}))"
CLIENTS = (
    f"await fetch({URL}, {IN_A_HEADER})",
    f"await fetch({URL}, {IN_THE_BODY})",
    f"await require('electron').net.fetch({URL}, {IN_A_HEADER})",
    f"await require('electron').net.fetch({URL}, {IN_THE_BODY})",
    ANSWERED.format(URL, IN_A_HEADER, ""),
    ANSWERED.format(URL, "{method: 'POST'}", "'WORD'"),
)


def denial(word):
    return f"{{network: , pick: to_string(@), not: {{contains: {word}}}, within: 200ms}}"


@pytest.mark.slow(seconds=5)
def test_headers_and_bodies_are_searched(project):
    sending = (json.dumps(code.replace("WORD", f"leak{at}") + "; 0") for at, code in enumerate(CLIENTS))
    rows = [
        (f"{{eval: {it}, process: main}}, {denial(f'leak{at}')}", "that were sent") for at, it in enumerate(sending)
    ]
    check_rows(project, PLAN, [*rows, (denial("unsent"), PASSES)])
