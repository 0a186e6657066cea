"""A field that a view gained after the first release is seen only by a check that names it."""

import pytest

from e2eplan.base.errors import NotYet
from e2eplan.language.compare import differences
from e2eplan.language.later_fields import WithLaterFields
from e2eplan.language.normalise import Normaliser
from e2eplan.language.picks import apply_pick

VIEW = {"items": [WithLaterFields({"old": 1, "new": 2}, later=["new"])]}


def test_the_whole_is_as_it_was():
    assert not list(differences({"items": [{"old": 1}]}, VIEW))
    assert Normaliser({}).normalise(VIEW) == {"items": [{"old": 1}]}
    assert apply_pick("items[0].[keys(@), length(@), *]", VIEW) == [["old"], 1, [1]]


def test_a_named_field_is_judged():
    assert apply_pick("items[?new == `2`].new", VIEW) == [2]
    assert not list(differences({"items": [{"old": 1, "new": 2}]}, VIEW))
    assert list(differences({"items": [{"new": 3}]}, VIEW, loose=True)) == ["items[0].new   expected 3, got 2"]


def test_a_misspelt_one_is_suggested():
    with pytest.raises(NotYet, match="`new`"):
        apply_pick("items[0].neww", VIEW)
