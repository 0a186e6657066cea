"""Which app a run was of, and what `merge` and `coverage` make of that."""

import json
import shutil
import subprocess

import pytest
from harness import commit, one_case

from e2eplan.evidence.app_versions import can_be_compared, difference, has_other_files
from e2eplan.plan.plans import load_plans
from e2eplan.plan.project import open_project
from e2eplan.run.build.app_versions import AppVersions
from e2eplan.session.settings import Settings

CASE = one_case("", "{expr: '1', equals: 1}", requirements="[R-1]", matrix="{n: [1, 2]}")


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


@pytest.mark.fast
def test_a_pattern_that_git_passes_over_stops_no_run(project):
    project.write(".gitignore", "dist\\\n!\n[z-a]\n")
    project.write("e2e.yaml", "ignore: ['dist\\']")
    project.write("data/a.txt", "text")
    tree = "{tree: ., ignore: ['dist\\', b.txt], pick: keys(@), equals: [a.txt]}"
    project.write("plans/plan.yaml", one_case("{copy: ../data/a.txt, to: a.txt}, {write: b.txt, with: b}", tree))
    result = project.run()
    assert result.status == 0, result


def version(root, app="{electron: ../desktop}"):
    write(root, {"e2e.yaml": "ignore: ['*.md']", "plans/plan.yaml": f"app: {app}\n{CASE}"})
    (plan,) = load_plans(project := open_project([root]), [])
    (found,) = AppVersions(project, Settings()).of(plan.cases)[plan.cases[0].key]
    return found


@pytest.fixture(params=["in Git", "without Git"])
def root(request, tmp_path):
    write(root := tmp_path / "one", {"desktop/package.json": "{}", "desktop/main.js": "a\nb\n", "shared/a.js": "a\n"})
    if request.param == "in Git":
        commit(root)
    return root


@pytest.mark.parametrize("name", ["desktop/main.js", "shared/a.js", "desktop/src/build/new.js"])
def test_an_edit_makes_it_another_app(root, name):
    before = version(root)
    write(root, {name: "first"})
    edited = version(root)
    assert difference(before, edited)
    assert edited.changed == ([name] if edited.commit else [])
    write(root, {name: "other"})
    assert difference(edited, version(root))


def test_another_machine_with_its_own_output_has_the_same_app(root, tmp_path):
    before, other = version(root), shutil.copytree(root, tmp_path / "two")
    run = json.dumps({"format": 1, "version": "0.2.0", "status": "finished"})
    litter = ["desktop/dist/main.js", "node_modules/a/a.js", "shards/1/run.json", "shards/1/junit.xml", "run.log"]
    write(other, dict.fromkeys([*litter, "README.md", "plans/golden.txt"], "new"))
    write(other, {"timings.json": run, "desktop/main.js": "a\r\nb\r\n"})
    now = version(other)
    assert can_be_compared(before, now) and difference(before, now) is None


def test_to_commit_the_files_that_ran_changes_only_the_commit(root):
    write(root, {"desktop/main.js": "edited", "desktop/new.js": "new"})
    (root / "shared/a.js").unlink()
    before = version(root)
    commit(root)
    after = version(root)
    assert not has_other_files(before, after) and after.changed == []
    assert bool(difference(before, after)) == bool(before.commit)


def test_a_file_that_git_is_told_to_overlook_counts(root):
    commit(root)
    subprocess.run(["git", "update-index", "--skip-worktree", "desktop/main.js"], cwd=root, check=True)
    assert version(root).changed == []
    write(root, {"desktop/main.js": "edited"})
    assert version(root).changed == ["desktop/main.js"]


@pytest.mark.parametrize("app", ["{electron: %s/desktop}", "{terminal: [node, %s/desktop/main.js]}"])
def test_an_app_outside_the_project_has_its_own_version(root, tmp_path, app):
    write(tests := tmp_path / "tests-only", {"notes.txt": "a"})
    commit(tests)
    before = version(tests, app % root)
    write(tests, {"notes.txt": "b"})
    assert difference(before, version(tests, app % root)) is None
    write(root, {"desktop/main.js": "edited"})
    assert difference(before, version(tests, app % root))


def test_a_package_is_known_by_what_it_holds(root, tmp_path):
    write(folder := tmp_path / "downloads", {"tool": "binary", "resources/app.asar": "first"})
    before = version(root, app := f"{{executable: {folder}/tool}}")
    write(folder, {"unrelated.zip": ""})
    assert before.package and difference(before, version(root, app)) is None
    write(folder, {"resources/app.asar": "other"})
    after = version(root, app)
    assert difference(before, after)
    after.system = "another"
    assert difference(before, after) is None and not can_be_compared(before, after)


@pytest.mark.fast
def test_merge_refuses_and_coverage_warns(project):
    build = "{command: [sh, -c, 'mkdir -p made; echo $$ > made/main.js'], cwd: ..}"
    project.write("plans/plan.yaml", f"apps: {{one: {{stdio: [cat], start: false, build: {build}}}}}\n{CASE}")
    commit(project.root)
    first = project.run("--shard", "1/2")
    shutil.rmtree(project.root / "made")
    second = project.run("--shard", "2/2")
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=project.root, text=True).strip()
    (app,) = json.loads((first.folder("a[n=1]") / "result.json").read_text())["apps"]
    assert (app["commit"], app["changed"]) == (head, [])
    merged = project.e2e("merge", first.evidence, second.evidence, "--out", "all")
    assert (merged.status, merged.stderr) == (0, ""), merged
    assert f"commit {head[:10]}" in (project.root / "all/report.html").read_text()
    assert "the app" not in project.e2e("coverage", "--evidence", "all").stderr

    project.write("app/main.js", "edited")
    covered = project.e2e("coverage", "--evidence", "all", "--markdown")
    assert all("the app has changed since the run" in said for said in (covered.stdout, covered.stderr)), covered
    third = project.run("--shard", "2/2")
    merged = project.e2e("merge", first.evidence, third.evidence, "--out", "mixed")
    assert merged.status == 2 and "another version of the app" in merged.stderr and "app/main.js" in merged.stderr

    old = third.run
    del old["apps"], old["cases"][0]["apps"]
    (third.evidence / "run.json").write_text(json.dumps(old))
    merged = project.e2e("merge", first.evidence, third.evidence, "--out", "mixed")
    assert merged.status == 0 and "does not say which app it ran" in merged.stderr


@pytest.mark.slow(seconds=6)
def test_shards_of_one_commit_may_have_run_different_builds(project):
    build = "{command: [sh, -c, 'mkdir -p dist; echo $FLAG | cat - .env > dist/main.js'], cwd: ..}"
    project.write("plans/plan.yaml", f"apps: {{one: {{stdio: [cat], start: false, build: {build}}}}}\n{CASE}")
    write(project.root, {".gitignore": ".env\ndist\n", ".env": "old"})
    commit(project.root)
    first = project.run("--shard", "1/2")

    def merged(*flags):
        ran = project.run("--shard", "2/2", *flags)
        result = project.e2e("merge", first.evidence, ran.evidence, "--out", "all")
        return ran, result.status, " ".join(result.stderr.split())

    project.env["MACHINE"] = "another"
    assert merged()[1:] == (0, "")
    project.env["FLAG"] = "on"
    _, status, said = merged()
    assert status == 0 and "wrote different files" in said
    project.write(".env", "new")
    ran, status, said = merged("--no-build")
    assert "--no-build runs a stale build: .env has changed" in ran.output
    assert status == 2 and "a stale build (.env has changed since the last build)" in said
    assert "ran a stale build" in project.e2e("coverage", "--evidence", ran.evidence).stderr
    project.write("dist/main.js", "built by hand")
    ran, status, said = merged("--no-build")
    assert (status, said) == (0, "") and "stale" not in ran.output
