"""A large script is analysed beside the cases, and a part at a time."""

import json
import os
import random
import shutil

import pytest
from covering import Covered
from harness import TESTS, one_case

from e2eplan.app_code.analysis import analyse
from e2eplan.app_code.excerpts import AT_ONCE, Excerpts
from e2eplan.app_code.loaded import Facts, Inbox, Loaded, MapAwaited
from e2eplan.app_code.own_files import OwnFiles, read_text
from e2eplan.app_code.syntax import Parsed

pytestmark = pytest.mark.fast

STATEMENTS = [
    "var a=function(b){return b/2/(b-1)};",
    'const quoted=()=>\'}\'+"{\\""+/[/}\'"]/.source;',
    "function told(c){return`{${{d:()=>`}${c}`}.d()}\\``}",
    "let tested=(e)=>{if(e)/'{/.test(e);return e++/2};",
    "class Shape{static of(){/* } ' */}get area(){// {\n}}",
    "for(var i=0;i<2;i++)if(i)a(()=>i);else a(0);",
]


def shapes(parsed, start, end):
    inside = (it for it in parsed.functions if start <= it.start and it.end <= end)
    return [(it.start, it.body_start, it.end, it.parent and it.parent.start) for it in inside]


def test_an_excerpt_has_the_same_functions_in_the_same_places():
    dice = random.Random(1)
    modules = (f"{number}(module){{{''.join(dice.choices(STATEMENTS, k=40))}}}" for number in range(300))
    text = f"(()=>{{var modules={{{','.join(modules)}}};{''.join(dice.choices(STATEMENTS, k=5000))}}})()"
    whole, excerpts = Parsed(text), Excerpts(text)
    for start in range(1000, len(text), 70_001):
        kept = excerpts.around([(start, start + 2000)])
        part = Parsed(text, only=kept)
        assert not part.tree.root_node.has_error and sum(last - first for first, last in kept) < len(text) / 50
        assert shapes(part, start, start + 2000) == shapes(whole, start, start + 2000) != []


def test_a_script_whose_braces_are_misread_is_parsed_whole():
    text = "if(a)/[{]/;" + STATEMENTS[0] * (AT_ONCE // 30)
    assert Excerpts(text).around([(0, 10)]) == [(0, len(text))]


def test_each_function_of_a_large_script_without_a_map_is_listed_once(tmp_path):
    path, count = tmp_path / "bundle.js", AT_ONCE // 80
    path.write_text("".join(f"function f{n}() {{ return () => '{'x' * 80}'; }}\n" for n in range(count)))
    analysis = analyse(Loaded(path.as_uri(), "node", read_text(path)), OwnFiles(tmp_path, []), tmp_path / "sandbox")
    named = [(it.name, it.line) for it in analysis.code.functions.values() if it.column == 1]
    assert named == [(f"f{n}", n + 1) for n in range(count)] and len(analysis.pieces) == 2 * count


def test_no_step_waits_for_the_analysis(project):
    """The source map is a pipe, which only the last step fills."""
    shutil.copytree(TESTS / "samples/bundled", project.root, dirs_exist_ok=True)
    (project.root / "out/main.js.map").rename(project.root / "map")
    os.mkfifo(project.root / "out/main.js.map")
    project.write("server.js", "require('./out/main.js'); console.log('up'); setInterval(Boolean, 1000);")
    fill = "{run: [sh, -c, 'cd ${{ project_dir }}; cat map > out/main.js.map']}"
    plan = one_case(f"{{screen: , contains: up}}, {{restart: kill}}, {fill}", "{screen: , contains: up}")
    covered = Covered(
        project.run_plan("app: {terminal: [node, '${{ project_dir }}/server.js']}\n" + plan, "--code-coverage")
    )
    assert ("src/words.ts", 1, "shout") in covered.places("a")


def test_a_minified_script_without_a_map_is_named_even_outside_git(project):
    project.write("bundle.js", "var a=()=>1;" * 100)
    project.write("main.js", "require('./bundle.js');\nfunction written() {}\n")
    plan = one_case("{run: [node, '${{ project_dir }}/main.js']}", "{expr: '1', equals: 1}")
    said = project.run_plan(plan, "--code-coverage").stdout
    assert "bundle.js has no source map" in said and "main.js has no" not in said, said


@pytest.mark.parametrize(("file", "text"), [("package.json", '{"workspaces": ["*"]}'), ("pnpm-workspace.yaml", "")])
def test_an_app_outside_the_project_is_built_from_the_other_packages_of_its_monorepo(tmp_path, file, text):
    page = shutil.copytree(TESTS / "samples/components", tmp_path / "repo/page")
    loaded = Loaded("http://localhost:1/main.js", "page", read_text(page / "out/main.js"))

    def found():
        return set(analyse(loaded, OwnFiles(tmp_path / "plans", [tmp_path / "repo/app"]), tmp_path / "box").code.files)

    assert found() == set()
    (tmp_path / "repo" / file).write_text(text)
    assert "../repo/page/src/Counter.vue" in found()


def test_a_chunk_of_libraries_is_left_out_although_one_of_them_names_its_own_sources(tmp_path):
    sources = {"node_modules/library/index.js": "x" * 100, "../src/hint.ts": "x"}
    mapping = {"version": 3, "sources": list(sources), "sourcesContent": list(sources.values()), "mappings": "AAAA"}
    (tmp_path / "chunk.js.map").write_text(json.dumps(mapping))
    (path := tmp_path / "chunk.js").write_text("function theirs() {}")
    code = analyse(Loaded(path.as_uri(), "page", read_text(path)), OwnFiles(tmp_path, []), tmp_path / "sandbox").code
    assert not code.functions and code.notes == ["chunk.js is left out, as the project has none of its sources"]


def test_a_served_script_is_analysed_at_once_if_the_project_has_its_map_and_else_once_that_is_fetched(project):
    shutil.copytree(TESTS / "samples/components", project.root, dirs_exist_ok=True)
    (folder := project.root / "inbox").mkdir()
    inbox, url, files = Inbox(folder), "http://localhost:1/main.js", OwnFiles(project.root, [])
    facts = Facts(url=url, redacted_url=url, world="page", sandbox=project.root / "box", app_folders=[])
    inbox.put("key", read_text(project.root / "out/main.js"), facts)
    ((_, loaded, _),) = inbox.waiting()
    assert "src/Counter.vue" in analyse(loaded, files, facts.sandbox).code.files

    served = (project.root / "out/main.js.map").rename(project.root / "served")
    with pytest.raises(MapAwaited):
        analyse(loaded, files, facts.sandbox)
    assert list(inbox.waiting()) == []
    inbox.fetch_map("key", served.as_uri())
    ((_, loaded, _),) = inbox.waiting()
    assert "src/Counter.vue" in analyse(loaded, files, facts.sandbox).code.files
