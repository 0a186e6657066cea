import json
import uuid
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from e2eplan.base.errors import Failure
from e2eplan.language.normalise import Normaliser, Rule

HERE = {"workspace": "/tmp/a1/workspace", "root": "/tmp/a1", "fixtures.llm.url": "http://127.0.0.1:4100", "user": "kim"}
THERE = {"workspace": "/var/b/ws", "root": "/var/b", "fixtures.llm.url": "http://127.0.0.1:5200", "user": "lee"}
ONE, TWO = "0b0e6b0e-1111-4222-8333-444455556666", "9f9e6b0e-1111-4222-8333-444455556666"
CALL = "toolu_01A09q90qw90lq917835lq9"


def rule(matches, name, **more):
    return Rule.model_validate({"matches": matches, "as": name, **more})


RULES = [rule(r"pid=(\d+)", "pid"), rule(r"\bORD-\d+", "order")]
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
pieces = st.sampled_from([*HERE.values(), ONE, TWO, CALL, "pid=", "ORD-", "7", "{", "}", " ", "/", "\n"])


def data_of(piece):
    texts = st.lists(piece | st.text(max_size=3), max_size=8).map("".join)
    keys = texts | st.sampled_from(["id", "call_id"])
    return st.recursive(
        texts | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=8
    )


@seeded
@given(data_of(pieces | st.sampled_from(["{{uuid:1}}", "{{workspace}}", "{{call:2}}", str(date.today())])))
def test_normalising_twice_changes_nothing(data):
    normaliser = Normaliser(HERE, RULES)
    once = normaliser.normalise(data)
    assert normaliser.normalise(once) == once
    assert Normaliser(HERE, RULES).normalise(once) == once


@seeded
@given(data_of(pieces))
def test_restoring_gives_the_data_back(data):
    normaliser = Normaliser(HERE, RULES)
    normalised = normaliser.normalise(data)
    assert not any(value in json.dumps(normalised) for value in (HERE["root"], ONE, TWO))
    assert normaliser.restore(normalised) == data


@seeded
@given(st.lists(st.integers(0, 4)), st.lists(st.uuids(), min_size=5, max_size=5, unique=True))
def test_tokens_are_equal_exactly_where_the_values_are(order, values):
    tokens = Normaliser({}).normalise([str(values[index]) for index in order])
    assert tokens == [f"{{{{uuid:{list(dict.fromkeys(order)).index(index) + 1}}}}}" for index in order]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("/tmp/a1/workspace/x /tmp/a1/y", "{{workspace}}/x {{root}}/y"),
        ("projects/-tmp-a1-workspace/log", "projects/{{workspace|slug}}/log"),
        ("http://127.0.0.1:4100/v1 http://127.0.0.1:41001", "{{fixtures.llm.url}}/v1 http://127.0.0.1:41001"),
        ("/home/kim/kimono", "/home/{{user}}/kimono"),
        (f"{TWO} {ONE} {TWO} {CALL} call_me", "{{uuid:1}} {{uuid:2}} {{uuid:1}} {{call:1}} call_me"),
        (f"{{{{uuid:1}}}} {ONE}", "{{uuid:1}} {{uuid:2}}"),
        ("pid=12 ORD-5 pid=12", "pid={{pid:1}} {{order:1}} pid={{pid:1}}"),
        ("2001-02-03T04:05:06Z", "2001-02-03T04:05:06Z"),
    ],
)
def test_tokens(text, wanted):
    assert Normaliser(HERE, RULES).normalise(text) == wanted


def test_the_present_is_a_token():
    assert Normaliser({}).normalise(f"{date.today()}, {datetime.now(UTC).isoformat()}") == "{{today}}, {{now}}"


def test_a_call_id_of_any_shape_is_known_by_its_key():
    log = [{"id": "c1", "text": "c1"}, {"tool_call_id": "c1"}]
    assert Normaliser({}).normalise(log) == [{"id": "{{call:1}}", "text": "c1"}, {"tool_call_id": "{{call:1}}"}]


def test_another_run_gets_its_own_values():
    stored = Normaliser(HERE).normalise(["/tmp/a1/workspace/x by kim", ONE, ONE])
    there = Normaliser(THERE)
    restored = there.restore(stored)
    assert restored[0] == "/var/b/ws/x by lee"
    assert uuid.UUID(restored[1]) == uuid.UUID(restored[2])
    assert there.normalise(restored) == stored


def test_an_unnumbered_rule_loses_no_entry():
    normaliser = Normaliser({}, [rule(r"\d+ms", "took", numbered=False)])
    assert normaliser.normalise("3ms, 40ms") == "{{took}}, {{took}}"
    assert list(normaliser.normalise({"1ms": 1, "2ms": 2}).values()) == [1, 2]


def test_a_runaway_pattern_is_stopped():
    with pytest.raises(Failure, match="simplify"):
        Normaliser({}, [rule("(?:a|aa)+$", "slow")]).normalise("a" * 80 + "!")
