"""A function is really emptied, whatever its shape and however its script is loaded."""

import json
import os
import shutil
import struct
from pathlib import Path

import pytest
from harness import TESTS, one_case

HERE = Path(__file__).parent
WORDS = ("inMain", "inModule", "inSandbox", "inPreload", "inPage", "inInline", "inProtocol", "inUtility")
SERVER = """
const word = () => 'word';
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: word() ?? 'none' }));
});
"""


@pytest.mark.slow(seconds=6)
def test_each_shape_of_function_in_node(project, mutate):
    files = [Path(shutil.copy(HERE / name, project.root)) for name in ("shapes.cjs", "module.mjs")]
    printed = '{expr: out.stdout, equals: "1 base getter generator later x😀 exported\\n", within: 1ms}'
    project.write("plans/p.yaml", one_case("{run: [node, '${{ project_dir }}/shapes.cjs'], save: out}", printed))
    result = mutate()

    assert result.status == 0, result
    assert [(it["line"], it["function"], it["outcome"], it["by"]) for it in result.proof["mutants"]] == [
        (1, "exported", "caught", "claim"),
        (2, "arrow", "caught", "step"),
        (4, "constructor", "caught", "claim"),
        (7, "constructor", "survived", None),  # it still calls `super`, or it would throw
        (12, "getter", "caught", "claim"),
        (17, "generator", "caught", "claim"),
        (18, "later", "caught", "claim"),
        (23, "minified", "caught", "step"),
        (23, "(anonymous)", "caught", "claim"),
        (23, "tail", "survived", None),
        (26, "print", "caught", "claim"),
    ]
    assert (result.mutants["later"]["case"], result.mutants["later"]["claim"]) == ("p/a", "It holds.")
    assert (result.evidence / result.mutants["later"]["folder"] / "result.json").exists()
    assert result.proof["excused"] == [
        {"file": "shapes.cjs", "line": 22, "function": "trace", "reason": "only a developer reads this"}
    ]
    assert result.proof["not_run"] == 1
    assert len(list(result.evidence.glob("p/*"))) == 1 + 9, "only the runs that show a catch are kept"
    assert all(file.read_bytes() == (HERE / file.name).read_bytes() for file in files)


@pytest.mark.slow(seconds=2)
def test_a_minified_bundle_is_mutated_and_named_by_its_typescript(project, mutate):
    shutil.copytree(TESTS / "samples/bundled", project.root, dirs_exist_ok=True)
    how = "{run: [node, '${{ project_dir }}/out/main.js'], save: out}"
    project.write("plans/p.yaml", one_case(how, "{expr: out.stdout, contains: hi😀😀, within: 1ms}"))
    result = mutate()

    # The constructor is empty in the source. What the compiler put into it makes no mutant.
    assert result.outcomes == {"shout": "caught", "zero": "survived"}, result
    zero = result.mutants["zero"]
    assert (zero["file"], zero["line"]) == ("src/words.ts", 8)
    assert zero["source"] == "  static zero(): Counter {\n    return new Counter(0);\n  }"
    shown = (
        "{text: headline, contains: 1 of 2 mutants caught}, {texts: mutant-source, some: {contains: new Counter(0)}}"
    )
    report = f"app: {{web: {result.evidence}/report.html}}\n" + one_case("{click: tab-Mutants}", shown)
    assert project.run_plan(report).verdicts == {"a": "passed"}


@pytest.mark.slow(seconds=2)
def test_a_stdio_app_across_a_restart(project, mutate):
    project.write("server.js", SERVER)
    ask = "{rpc: ask, within: 20s, equals: word}"
    project.write(
        "plans/p.yaml", "app: {stdio: [node, '${{ project_dir }}/server.js']}\n" + one_case("{restart: kill}", ask)
    )

    assert mutate(*only("word")).outcomes == {"word": "caught"}


def desktop_plan(project, app, how=""):
    """It checks only that the main process gave a word. That the others survive shows that they were entered."""
    shutil.copytree(TESTS / "samples/mutated", project.root / "desktop")
    other = "{text: {testid: out, window: {title: Other}}, exists: true, within: 20s}"
    how += f"{{text: out, matches: '.', within: 20s, save: words}}, {other}"
    plan = one_case(
        how, "{expr: words, matches: '^main', within: 1ms}, {console: , not: {some: {like: {level: debug}}}}"
    )
    project.write("plans/p.yaml", f"app: {{{app}, window: {{title: Words}}}}\n{plan}")


def only(*names):
    return [f"--only=.:{name}" for name in names]


@pytest.mark.slow(seconds=10)
@pytest.mark.parametrize("words", [["inMain", "inSandbox", "inPage"], pytest.param(WORDS, marks=pytest.mark.long)])
def test_each_kind_of_script_in_electron(project, mutate, words):
    desktop_plan(project, "electron: ../desktop")
    result = mutate(*only(*words))

    assert result.outcomes == dict.fromkeys(words, "survived") | {"inMain": "caught"}, result


@pytest.mark.long
def test_each_kind_of_script_in_an_archive_of_a_package_across_a_restart(project, mutate):
    desktop_plan(project, "executable: ../package/words", "{restart: kill}, {reload: }, ")
    runtime, package = Path(os.environ["E2E_ELECTRON"]).resolve(), project.root / "package"
    (package / "resources").mkdir(parents=True)
    for part in runtime.parent.iterdir():
        if part.name != "resources" and part != runtime:
            (package / part.name).symlink_to(part)
    shutil.copy(runtime, package / "words")
    entries, data = {}, b""
    for file in (project.root / "desktop").iterdir():
        entries[file.name] = {"offset": str(len(data)), "size": file.stat().st_size}
        data += file.read_bytes()
    header = json.dumps({"files": entries}).encode()
    header += b" " * (-len(header) % 4)
    sizes = struct.pack("<4I", 4, len(header) + 8, len(header) + 4, len(header))
    (package / "resources/app.asar").write_bytes(sizes + header + data)
    result = mutate(*only(*WORDS))
    (package / "words").unlink()

    assert result.outcomes == dict.fromkeys(WORDS, "survived") | {"inMain": "caught"}, result


@pytest.mark.long
def test_a_crash_in_a_web_app_is_a_catch(project, mutate):
    project.write("site/index.html", '<p data-testid="out" id="out"></p><script src="page.js?v=1"></script>')
    project.write("site/page.js", "function word() { return 'word'; }\nout.textContent = word().toUpperCase();")
    project.write("plans/p.yaml", "app: {web: ../site}\n" + one_case("", "{text: out, equals: WORD}"))
    mutant = mutate().mutants["word"]

    assert (mutant["outcome"], mutant["by"]) == ("caught", "crash"), mutant
    assert "reading 'toUpperCase'" in mutant["reason"]
