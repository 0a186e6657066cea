"""Vue and Svelte components, and the sources that are left out. Vite built `components/out`, without the frameworks."""

import json
import shutil

import pytest
from harness import TESTS

from e2eplan.app_code.analysis import analyse
from e2eplan.app_code.edits import Unconfined, changed_functions, parsed_as_edited
from e2eplan.app_code.loaded import Loaded
from e2eplan.app_code.own_files import OwnFiles, read_text

pytestmark = pytest.mark.fast

COMPONENTS = TESTS / "samples/components"
BUILT = read_text(COMPONENTS / "out/main.js")


def analysis_of(root):
    return analyse(Loaded((root / "out/main.js").as_uri(), "page", BUILT), OwnFiles(root, []), root / "sandbox")


def test_the_functions_of_scripts_and_of_markup_are_counted_each_for_its_own_code():
    analysis, units = analysis_of(COMPONENTS), BUILT.encode("utf-16-le")
    built = {
        (function.file.rpartition(".")[2], function.line, function.name): " ".join(
            units[2 * piece.body_start : 2 * piece.end].decode("utf-16-le").split()
        )
        for piece in analysis.pieces
        for function in map(analysis.code.functions.get, piece.functions)
    }
    assert built == {
        ("svelte", 4, "add"): "{ $.set(count, $.get(count) + 1); }",
        ("svelte", 8, "reset"): "{ $.set(count, 0); }",
        ("svelte", 15, "(anonymous)"): "{ $.set(count, $.get(count) * 2); }",
        ("svelte", 16, "(anonymous)"): "$.set(count, -1)",
        ("vue", 5, "(anonymous)"): "count.value *= 2",
        ("vue", 6, "(anonymous)"): "count.value = -1",
        ("vue", 13, "computed callback"): "`is ${count.value}`",
        ("vue", 15, "add"): "{ count.value += 1; }",
        ("vue", 19, "reset"): "{ count.value = 0; }",
    }
    assert len(analysis.code.functions) == len(built) and not (analysis.at_load or analysis.code.notes)


@pytest.mark.parametrize("file", ["src/Counter.vue", "src/Counter.svelte"])
def test_an_edit_of_the_markup_is_not_confined_to_a_function(file):
    old = parsed_as_edited(text := read_text(COMPONENTS / file), file)
    (changed,) = changed_functions(old, parsed_as_edited(text.replace("+= 1", "+= 2"), file))
    assert old.name(changed) == "add"
    with pytest.raises(Unconfined, match="outside any function"):
        changed_functions(old, parsed_as_edited(text.replace("+= 1", "+= 2").replace("Never", "Reset"), file))


def test_a_source_in_another_language_and_a_missing_one_are_named(tmp_path):
    root = shutil.copytree(COMPONENTS, tmp_path / "project")
    (root / "src/Counter.vue").rename(root / "src/Counter.astro")
    (root / "src/Counter.svelte").unlink()
    mapping = json.loads(read_text(root / "out/main.js.map"))
    mapping["sources"] = [name.replace(".vue", ".astro") for name in mapping["sources"]]
    (root / "out/main.js.map").write_text(json.dumps(mapping))

    assert analysis_of(root).code.notes == [
        "the functions of src/Counter.svelte are left out, as the project has no such file",
        "the functions of src/Counter.astro are left out, as only JavaScript, TypeScript, Vue and Svelte are read",
    ]
