"""Places in scripts, named as the app's own files and lines."""

import asyncio
import base64
import json
import random

import pytest

from e2eplan.app_code.source_map import SourceMap
from e2eplan.apps.core.places import Places, ScriptPlace

# Line 1 of the bundle: a dependency's line 3 from column 1, and the app's line 8 from column 11.
MAP = json.dumps({"version": 3, "sources": ["../node_modules/lib/index.js", "../src/save.ts"], "mappings": "AAEA,UCKA"})


@pytest.fixture
def bundle(tmp_path):
    for name in ("src/save.ts", "my dist/bundle.js"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("code\n")
    return tmp_path / "my dist/bundle.js"


def own(bundle, where):
    return asyncio.run(Places(bundle.parents[1], []).own(where))


@pytest.mark.parametrize("way", ["named", "inline", "beside"])
@pytest.mark.parametrize("address", ["path", "file", "scheme"])
def test_a_stack_is_named_by_its_first_frame_that_is_no_dependency(bundle, way, address):
    inline = "data:application/json;base64," + base64.b64encode(MAP.encode()).decode()
    if way != "beside":
        bundle.write_text(f"code\n//# sourceMappingURL={inline if way == 'inline' else 'other.map'}\n")
    bundle.with_name("other.map" if way == "named" else "bundle.js.map").write_text("" if way == "inline" else MAP)
    script = {"path": bundle, "file": bundle.as_uri(), "scheme": "app://./bundle.js"}[address]
    stack = f"Error: no\n    at emit (node:events:5:1)\n    at call ({script}:1:2)\n    at async {script}:1:11"
    assert own(bundle, stack) == "src/save.ts:8"
    assert own(bundle, [ScriptPlace(str(script), 1, 10)]) == "node_modules/lib/index.js:3"


@pytest.mark.parametrize("text", [None, "{", MAP.replace("UCKA", "U!")])
def test_without_a_sound_map_the_script_itself_is_named(bundle, text):
    if text:
        bundle.with_name("bundle.js.map").write_text(text)
    assert own(bundle, f"at {bundle}:1:11") == "my dist/bundle.js:1"
    assert own(bundle, "Error\n    at emit (node:events:5:1)\n    at <anonymous>:1:1") is None


def test_each_place_in_a_text_is_mapped_and_nothing_else(bundle):
    bundle.with_name("bundle.js.map").write_text(MAP)
    lines = [f"at save ({bundle}:1:11)", f"at {bundle}:1:11", f"see {bundle.as_uri()}:1:11", "done at 12:30:01"]
    mapped = asyncio.run(Places(bundle.parents[1], []).mapped(lines))
    assert mapped == ["at save (src/save.ts:8)", "at src/save.ts:8", "see src/save.ts:8", "done at 12:30:01"]


@pytest.mark.parametrize("ends", ["", ";"])
def test_one_place_of_a_long_map_is_what_decoding_all_of_it_gives(ends):
    chance = random.Random(1)
    mappings = "".join(chance.choice(["CACC", "EAAD", "gBAEA"]) + chance.choice(",,,," + ends) for _ in range(60_000))
    whole = SourceMap(json.dumps({"sources": ["a.js"], "mappings": mappings}))
    for segment in chance.sample(list(whole.segments({0})), 12):
        assert whole.at(segment.line, segment.column) == segment
    assert whole.at(10**6, 0) is None
