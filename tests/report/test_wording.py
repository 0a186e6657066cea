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
        ("Press the red button.", "Press the red button."),
    ],
)
def test_a_step_reads_as_a_sentence(written, words):
    (step,) = load_yaml(SourceFile(Path("plan.yaml"), f"- {written}"))
    assert in_words(step, Scope({"who": "Ada", "secrets": {"KEY": "hidden-value"}})) == words
