"""From a bundle back to the user's files, by each kind of source map."""

import base64
import json
import os
import shutil
import subprocess

import pytest
from covering import Covered
from harness import TESTS, Project, case_text

BUNDLED = TESTS / "samples/bundled"
SCRIPT = (BUNDLED / "out/main.js").read_text(encoding="utf-8").partition("//# sourceMappingURL")[0]
MAP = json.loads((BUNDLED / "out/main.js.map").read_text(encoding="utf-8"))
SHOUTS = {("src/words.ts", 1, "shout"), ("src/words.ts", 6, "constructor"), ("src/words.ts", 8, "zero")}
COUNTS = SHOUTS - {("src/words.ts", 1, "shout")} | {("src/words.ts", 12, "next"), ("src/words.ts", 13, "map callback")}


def named(prefix, **more):
    return MAP | {"sources": [prefix + name.removeprefix("../") for name in MAP["sources"]], **more}


GOOD = {
    "beside": MAP,
    "inline": MAP,
    "hidden": MAP,
    "webpack": named("webpack://app/./"),
    "root": named("", sourceRoot=".."),
    "elsewhere": named("/built/on/another/machine/"),
    "contentless": MAP | {"sourcesContent": None},
    "indexed": {"version": 3, "sections": [{"offset": {"line": 1, "column": 5}, "map": MAP}]},
}
BAD = {
    "missing": (None, "No such file"),
    "truncated": (json.dumps(MAP)[:50], "line 1 column"),
    "no-map": ("[]", "lacks the fields of a source map"),
    "garbled": (json.dumps(MAP | {"mappings": "AA!A"}), "its mappings are damaged"),
    "outdated": (json.dumps(MAP | {"sourcesContent": ["", "", ""]}), "made from another text of src/"),
    "foreign": (json.dumps(named("../lib/", sourcesContent=None)).replace(".ts", "2.ts"), "has none of its sources"),
}


def runs(name, script, *arguments):
    return case_text(name, f"{{run: [node, '${{{{ project_dir }}}}/{script}', {', '.join(arguments)}]}}")


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("maps") / "project")
    shutil.copytree(BUNDLED / "src", project.root / "src")
    words = project.root / "src/words.ts"
    words.write_bytes(words.read_bytes().replace(b"\n", b"\r\n"))  # as git checks it out on Windows
    texts = {name: json.dumps(its) for name, its in GOOD.items()} | {name: text for name, (text, _) in BAD.items()}
    for name, text in texts.items():
        inline = f"data:application/json;base64,{base64.b64encode((text or '').encode()).decode()}"
        before, address = "\n/**/ " * (name == "indexed"), inline if name == "inline" else f"{name}.js.map"
        comment = f"//# sourceMappingURL={address}\n" * (name != "hidden")
        project.write(f"out/{name}.js", "").write_text(f"{before}{SCRIPT}{comment}", "utf-8")
        if text and name != "inline":
            project.write(f"out/{name}.js.map", text)
    cases = [runs(name, f"out/{name}.js") for name in texts]
    cases += [runs("counts", "out/beside.js", "count"), runs("again", "out/missing.js")]
    plan = project.write("plans/plan.yaml", "cases:\n" + "".join(cases))
    yield project, [project.run(plan, "--code-coverage", "--shard", f"{number}/2") for number in (1, 2)]
    project.sandboxes.rmdir()


@pytest.fixture(scope="module")
def merged(shards):
    project, results = shards
    out = project.root.parent / "merged"
    return Covered(project.e2e("merge", *(result.evidence for result in results), "--out", out, evidence=out))


@pytest.mark.fast
@pytest.mark.parametrize("name", GOOD)
def test_a_map_leads_to_the_users_own_functions(merged, name):
    assert merged.places(name) == SHOUTS and merged.gaps(name) == []


@pytest.mark.fast
def test_shards_are_joined_without_dependencies(merged):
    assert merged.places("counts") == COUNTS
    record = merged.lcov[merged.lcov.index("SF:src/words.ts") :]
    assert {f"FNDA:{len(GOOD)},shout", "FNDA:1,next", "FNDA:0,dropped", "FN:3,dropped"} < set(record)
    assert not any("node_modules" in line for line in merged.lcov)


@pytest.mark.fast
def test_a_site_gives_the_body_in_the_script_as_it_runs(merged):
    (shout,) = (function for function in merged.functions("beside") if function["name"] == "shout")
    (site,) = (site for site in shout["sites"] if merged.code["scripts"][site["script"]]["file"] == "out/beside.js")
    body = SCRIPT.encode("utf-16-le")[2 * site["body_start"] : 2 * site["body_end"]].decode("utf-16-le")
    assert body.startswith("`${") and body.endswith("}`")


@pytest.mark.fast
@pytest.mark.parametrize("name", BAD)
def test_a_bad_map_is_named_once_and_the_built_file_is_shown(merged, name):
    (said,) = (line for line in merged.result.stdout.splitlines() if f"out/{name}.js" in line)
    assert BAD[name][1] in said and said.endswith("the built file is shown")
    assert {file for file, _, _ in merged.places(name)} == {f"out/{name}.js"}


@pytest.mark.fast
def test_a_shard_without_coverage_is_not_merged_as_if_it_ran_nothing(shards):
    project, (first, second) = shards
    bare = shutil.copytree(second.evidence, project.root.parent / "bare", ignore=shutil.ignore_patterns("code.json"))
    result = project.e2e("merge", first.evidence, bare, "--out", project.root.parent / "never")
    assert result.status == 2 and "without it" in result.stderr


@pytest.mark.long
def test_genhtml_reads_it(shards, merged):
    project, _ = shards
    command = ["genhtml", merged.result.evidence / "lcov.info", "--output-directory", "html"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    assert "map callback" in (project.root / "html/src/words.ts.func.html").read_text()


WEBPACK = """module.exports = {
  entry: './src/main.ts', target: 'node', resolve: {extensions: ['.ts', '.js']},
  module: {rules: [{test: /ts$/, loader: 'ts-loader', options: {transpileOnly: true}}]},
};"""
BUILDS = {
    "tsc": "tsc --outDir out/tsc",
    "es5": "tsc --outDir out/es5 --target es5 --lib es2020 --inlineSources",
    "webpack": "webpack --mode development --devtool source-map -o out/webpack",
    "eval": "webpack --mode development --devtool eval-source-map -o out/eval",
    "terser": "webpack --mode production --devtool source-map -o out/terser",
    "vite": "vite build --ssr src/main.ts --sourcemap inline --outDir out/vite",
}


@pytest.mark.long
def test_the_maps_of_real_bundlers(project):
    shutil.copytree(BUNDLED / "src", project.root / "src")
    project.write("webpack.config.js", WEBPACK)
    options = {"sourceMap": True, "noCheck": True, "module": "commonjs", "target": "es2022", "types": []}
    project.write("tsconfig.json", json.dumps({"compilerOptions": options, "include": ["src"]}))
    project.write("pad/package.json", '{"name": "pad", "version": "1.0.0"}')
    project.write("pad/index.js", "exports.pad = (text) => text;")
    lines = [
        "npm init -y",
        "npm install typescript@5 vite@6 webpack@5 webpack-cli@5 ts-loader@9",
        "mv pad node_modules",
    ]
    env = os.environ | {"PATH": f"{project.root}/node_modules/.bin{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(" && ".join([*lines, *BUILDS.values()]), shell=True, cwd=project.root, env=env, check=True)
    scripts = {name: next((project.root / "out" / name).glob("main.*js")).relative_to(project.root) for name in BUILDS}
    cases = "".join(runs(name, script) + runs(f"{name}-counts", script, "count") for name, script in scripts.items())
    covered = Covered(project.run_plan("cases:\n" + cases, "--code-coverage"))
    assert {name: covered.places(name) for name in BUILDS} == dict.fromkeys(BUILDS, SHOUTS)
    assert {name: covered.places(f"{name}-counts") for name in BUILDS} == dict.fromkeys(BUILDS, COUNTS)
