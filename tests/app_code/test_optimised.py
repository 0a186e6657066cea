"""Bundles in which calls were dropped or inlined, constructors were added to, or the map no longer fits.

`optimised/out` was built for ES2020 by esbuild, minified, and by Vite's Rollup.
"""

import json
import shutil
import subprocess

import pytest
from harness import TESTS, case_text

from e2eplan.app_code.analysis import analyse
from e2eplan.app_code.emptying import Emptier
from e2eplan.app_code.loaded import Loaded
from e2eplan.app_code.model import Reach
from e2eplan.app_code.own_files import OwnFiles, read_text
from e2eplan.app_code.unseen_calls import UnseenCalls
from e2eplan.evidence.redact import Redactor
from e2eplan.prove.mutant_choice import Choice
from e2eplan.run.core.selection import Filters, select
from e2eplan.session.settings import Settings

OPTIMISED = TESTS / "samples/optimised"
CASES = ("saves", "counts", "idles")


def code_of(bundler, root=OPTIMISED):
    """Each case ran only the function of its name."""
    path = root / f"out/{bundler}.js"
    code = analyse(Loaded(path.as_uri(), "node", read_text(path)), OwnFiles(root, []), root / "sandbox").code
    ran = (it for it in code.functions.values() if it.name in CASES)
    code.cases = {it.name: Reach(functions=[it.id], scripts=list(code.scripts)) for it in ran}
    return code


@pytest.mark.fast
@pytest.mark.parametrize(
    ("bundler", "dropped"),
    [("esbuild", {"normalize", "hook"}), ("rollup", {"validate", "hook", "isFilled"})],
)
def test_a_dropped_call_is_found_through_other_names_and_dropped_modules(bundler, dropped):
    code = code_of(bundler)
    calls = UnseenCalls(code, OPTIMISED)
    found = {it.name: list(cases) for it in code.functions.values() if (cases := calls.cases(it))}
    assert found == {name: ["counts"] for name in dropped}


@pytest.mark.fast
@pytest.mark.parametrize("bundler", ["esbuild", "rollup"])
def test_a_constructor_loses_only_the_body_that_its_source_has(bundler):
    code, text = code_of(bundler), read_text(OPTIMISED / f"out/{bundler}.js")
    outcome, _ = Choice(OPTIMISED, Redactor(), only=[f"{OPTIMISED}/src/util.ts:constructor"]).made_from(code)
    (mutant,) = outcome.mutants
    (target,) = Emptier(code, lambda _: text).targets(code.functions[f"src/util.ts:{mutant.line}:{mutant.column}"])
    done = subprocess.run(["node", "-", "counts"], input=target.applied_to(text), capture_output=True, text=True)
    assert (mutant.line, done.returncode, done.stdout, done.stderr) == (18, 0, "", "")


@pytest.mark.fast
@pytest.mark.parametrize("bundler", ["esbuild", "rollup"])
@pytest.mark.parametrize("banner", ["/*!\n * licence\n */\n", "\n"])
def test_a_map_that_no_longer_fits_is_named_and_the_built_file_is_shown(tmp_path, bundler, banner):
    path = shutil.copytree(OPTIMISED, tmp_path / "project") / f"out/{bundler}.js"
    path.write_text(banner + path.read_text())
    code = code_of(bundler, path.parents[1])
    (note,) = code.notes
    assert "does not fit the script" in note and list(code.files) == [f"out/{bundler}.js"]
    assert not any(script.mapped for script in code.scripts.values())


@pytest.mark.slow(seconds=2)
def test_an_inlined_function_is_no_survivor_and_a_change_to_it_selects_its_caller(project, monkeypatch):
    shutil.copytree(OPTIMISED, project.root, dirs_exist_ok=True)
    project.write("e2e.yaml", "{}")
    cases = (case_text(name, f"{{run: [sh, -c, 'node $OUT/esbuild.js {name}']}}") for name in CASES)
    project.write("plans/p.yaml", "env: {OUT: '${{ project_dir }}/out'}\ncases:\n" + "".join(cases))
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.test commit -qm one"):
        subprocess.run(["git", *command.split()], cwd=project.root, check=True)
    base = project.root.parent / "base"
    result = project.e2e("prove", "--mutate", "--json", "--only", "src/util.ts:normalize", "--evidence", base)
    (mutant,) = json.loads(result.stdout)["mutants"]
    assert mutant["outcome"] == "untried" and "p/counts runs `counts`" in mutant["reason"], result

    project.write("src/util.ts", read_text(OPTIMISED / "src/util.ts").replace("return text;", "return text.trim();"))
    monkeypatch.chdir(project.root)
    selection = select(Filters(changed="HEAD", reach=base), Settings())
    assert [case.id for case in selection.cases] == ["saves", "counts"], selection.reasons
    assert "dropped or inlined a way to `normalize`" in selection.reasons[-1]
