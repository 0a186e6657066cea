"""Steps in plain words."""

import re
from pathlib import Path

import pytest

from e2eplan.base.source import SourceFile
from e2eplan.base.yaml_file import load_yaml
from e2eplan.language.expressions import Scope
from e2eplan.language.matchers import MATCHERS
from e2eplan.steps.core.step import STEPS, Probe
from e2eplan.steps.core.vocabulary import MODULES
from e2eplan.steps.engine.phrases import ACTIONS, QUALITIES, SUBJECTS
from e2eplan.steps.engine.wording import in_words


def test_every_verb_and_matcher_has_words():
    probes = {verb for verb in MODULES if issubclass(STEPS[verb], Probe)}
    assert SUBJECTS.keys() | QUALITIES.keys() == probes
    assert ACTIONS.keys() == MODULES.keys() - probes
    assert all(matcher.words for matcher in MATCHERS.values())


def test_words_name_only_keys_that_the_verb_has():
    for verb, phrase in (ACTIONS | SUBJECTS).items():
        assert set(re.findall(r"\{(\w+)", phrase)) <= {"it", *STEPS[verb].keys()}, verb


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("click: {role: button, name: Save, in: toolbar, nth: -1}", "Click the last button “Save” in `toolbar`"),
        ("{fill: {label: Name}, with: '${{ who }}'}", "Fill the field labelled “Name” with “Ada”"),
        ("{fill: key, with: '${{ secrets.KEY }}'}", "Fill `key` with the secret `KEY`"),
        ("{fill: key, with: '${{ later }}'}", "Fill `key` with the value of `later`"),
        ("{check: agree, with: false}", "Turn `agree` off"),
        ("{write: a, with: b, append: false}", "Write “b” to the file `a`"),
        ("close: {title: Help}", "Close the window “Help”"),
        ("eval: 'say(`hi`)'", "Run the script `` say(`hi`) ``"),
        ("{visible: a, equals: false, app: two}", "Check that `a` is not visible (in the app `two`)"),
        ("{visible: a, save: b}", "Read whether `a` is visible, and remember it as `b`"),
        ("{log: , not: {contains: [a, b]}}", "Check that the app's output does not contain “a” or “b”"),
        ("{file: a, exists: false}", "Check that the file `a` does not exist"),
        ("{expr: n, not: {length: {gt: 2}}}", "Check that `n` does not have a length that is more than 2"),
        ("{always: {hidden: a}, do: []}", "During these steps, check at every moment that `a` is absent or hidden"),
        ("{fixture: api, pick: requests, some: {like: {a: 1}}}", 'Check that `api` got a request like `{"a": 1}`'),
        ("{fixture: api, pick: requests, length: 1}", "Check that `api` got exactly 1 request"),
        ("{fixture: api, pick: 'calls[?ok]', length: {gt: 2}}", "Check that `api` got more than 2 calls where `ok`"),
        ("{console: , equals: []}", "Check that the console got no message"),
        (
            "{network: , pick: '[].url', not: {some: {contains: a}}}",
            "Check that the app made no request whose `url` contains “a”",
        ),
        (
            "{fixture: api, pick: 'requests[-1].json.a', equals: b}",
            "Check that `json.a` of the last request that `api` got is “b”",
        ),
        (
            "{windows: , pick: '[].title', contains: a}",
            "Check that the list of `title` of each window that the app has contains “a”",
        ),
        ("{file: a.json, pick: b.c, equals: 1}", "Check that `b.c` in the file `a.json` is 1"),
        ("{text: status, equals: idle}", "Check that `status` reads “idle”"),
        ("{text: status, not: {contains: [a, b]}}", "Check that `status` does not show “a” or “b”"),
        ("{count: row, gte: 1}", "Check that `row` is there at least once"),
        ("{count: {testid: row, visible: any}, equals: 0}", "Check that the element `row` is not there"),
        ("{count: row, equals: 0}", "Check that `row` is not there"),
        ("Press the red button.", "Press the red button."),
    ],
)
def test_a_step_reads_as_a_sentence(written, words):
    (step,) = load_yaml(SourceFile(Path("plan.yaml"), f"- {written}"))
    assert in_words(step, Scope({"who": "Ada", "secrets": {"KEY": "hidden-value"}})) == words
