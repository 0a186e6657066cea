from pathlib import Path

import pytest

from e2eplan.base.source import SourceFile
from e2eplan.base.spec import resolve
from e2eplan.base.yaml_file import load_yaml
from e2eplan.language.expressions import Scope
from e2eplan.steps.core.step import kind_of_step


def checks_absence(written):
    raw = load_yaml(SourceFile(Path("plan.yaml"), f"{{{written}}}"))
    return resolve(kind_of_step(raw), raw, raw.at, Scope({})).checks_absence


@pytest.mark.parametrize(
    "written",
    [
        "hidden: error",
        "hidden: error, not: {equals: false}",
        "visible: error, equals: false",
        "showing: error, not: {equals: true}",
        "count: row, equals: 0",
        "count: row, lte: 1",
        "text: error, equals: ''",
        "texts: row, equals: []",
        "texts: row, length: 0",
        "texts: row, length: {lt: 2}",
        "texts: row, every: {contains: ok}",
        "file: a, exists: false",
        "file: a, contains: x, not: {contains: y}",
        "file: a, pick: error, one_of: [null, none]",
        "file: a, pick: '!error', equals: true",
        "file: a, pick: 'length(@) == `0`', equals: true",
        "state: failed, equals: false",
    ],
)
def test_a_check_for_absence(written):
    assert checks_absence(written)


@pytest.mark.parametrize(
    "written",
    [
        "visible: error",
        "hidden: error, equals: false",
        "hidden: error, save: gone",
        "disabled: send",
        "enabled: send, equals: false",
        "count: row, equals: 2",
        "count: row, not: {equals: 0}",
        "texts: row, not: {length: 0}",
        "texts: row, some: {not: {contains: ok}}",
        "file: a, not: {equals: null}",
        "file: a, pick: '!error', equals: false",
        "file: a, pick: 'length(@) > `0`', equals: true",
    ],
)
def test_a_wait_for_something(written):
    assert not checks_absence(written)
