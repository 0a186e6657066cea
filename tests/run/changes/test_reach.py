"""`--changed REF --reach DIR`: each way in which it could select too little."""

import json
import shutil
import subprocess

import pytest
from harness import Project, case_text, commit

from e2eplan.base.errors import UsageError
from e2eplan.run.core.selection import Filters, select
from e2eplan.run.watch.reach_first import ReachFirst
from e2eplan.session.settings import Settings

pytestmark = pytest.mark.fast

APP = """\
// Its one argument says what it does.
const face = '😀😀'; const greet = (name = 'you') => `hi ${name}`;

function count(all, start = () => 0) {
  const twice = (n) => n * 2;
  const spare = () => 'spare';
  return all ? twice(start() + 1) : 1;
}

function unused() {
  return 'unused';
}

const works = {
  greets: () => greet(),
  counts: () => count(false),
  doubles: () => count(true),
  lazy: () => require('./lazy.js')(),
  idle() {},
};
works[process.argv[2]]();
"""
FILES = {
    "src/app.js": APP,
    "src/lazy.js": "module.exports = () => 'lazy';\r\n",
    "src/unloaded.js": "module.exports = () => 'unloaded';\n",
    "src/doomed.js": "const die = () => process.kill(process.pid, 'SIGKILL');\ndie();\n",
    "src/style.css": "p {}\n",
    "e2e.yaml": "ignore: ['*.md']\n",
    ".gitignore": "built/\n",
    "built/bundle.js": "(() => {})();\n",
}
SEEN = ("greets", "counts", "doubles", "lazy", "idle")


def starts(name, script, **keys):
    """Through a variable, as a plan that names a script may also read it."""
    return case_text(name, f"{{run: [sh, -c, 'node $SOURCES/{script} {name} || true']}}", **keys)


HEAD = "env: {SOURCES: '${{ project_dir }}/src'}\ncases:\n"
PLANS = {
    "seen": HEAD + "".join(starts(name, "app.js") for name in SEEN),
    "unsure": HEAD
    + starts("killed", "doomed.js")
    + starts("built", "../built/bundle.js")
    + starts("fails", "lazy.js", expect="{expr: '1', equals: 2}")
    + starts("absent", "lazy.js", tags="[absent]")
    + case_text("scriptless"),
    "reads": "cases:\n" + case_text("reads", "{run: [node, '${{ project_dir }}/src/lazy.js']}"),
}
UNSURE = {"built", "fails", "absent", "scriptless"}
EVERYTHING = {*SEEN, *UNSURE, "killed", "reads"}


def git(project, *arguments):
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false")
    subprocess.run(["git", *who, *arguments], cwd=project.root, check=True, capture_output=True)


@pytest.fixture(scope="module")
def covered(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reach") / "project")
    for name, text in (FILES | {f"plans/{name}.yaml": text for name, text in PLANS.items()}).items():
        project.write(name, "").write_bytes(text.encode())
    for arguments in (("init",), ("add", "."), ("commit", "-m", "First"), ("tag", "base")):
        git(project, *arguments)
    cases = [word for name in EVERYTHING - {"absent"} for word in ("--case", name)]
    result = project.e2e("run", *cases, "--code-coverage", "--workers", 1, "--evidence", "base")
    assert result.status == 1 and "built/bundle.js has no source map" in result.stdout, result
    yield project
    project.sandboxes.rmdir()


@pytest.fixture
def repository(covered, monkeypatch):
    monkeypatch.chdir(covered.root)
    yield covered
    git(covered, "reset", "--hard", "base", "--")
    git(covered, "clean", "-fdx", "--exclude=/base", "--exclude=/built")


def edit(project, name, old, new):
    path = project.root / name
    text = path.read_bytes().decode() if old else ""
    assert old in text
    path.unlink() if new is None else path.write_bytes(text.replace(old, new, 1).encode())


def selected(project, reach="base", ref="base", **settings):
    selection = select(Filters(changed=ref, reach=project.root / reach), Settings(**settings))
    return {case.id for case in selection.cases}, "\n".join(selection.reasons)


@pytest.mark.parametrize(
    ("name", "old", "new", "cases", "why"),
    [
        ("app.js", "`hi ", "`hello\n\n", {"greets"}, "seen/greets: it ran `greet` (src/app.js:2), which changed"),
        ("app.js", "n * 2", "n * 3", {"doubles"}, "it ran `twice`"),
        ("app.js", "() => 0", "() => 1", {"doubles"}, "(src/app.js:4), which changed"),
        ("app.js", ": 1;", ": 2;", {"counts", "doubles"}, "it ran `count`"),
        ("app.js", "(n) =>", "(n = 1) =>", {"counts", "doubles"}, "it ran `count`"),
        ("app.js", "  const spare", "  function added() {}\n  const spare", {"counts", "doubles"}, "it ran `count`"),
        ("app.js", "'spare'", "'other'", {"counts", "doubles"}, "around `spare`"),
        ("app.js", "'unused'", "'other'", set(SEEN), "`unused` (src/app.js:10) changed, which no case was seen to run"),
        ("lazy.js", "'lazy'", "'idle'", {"lazy", "reads"}, "reads/reads: its plan names src/lazy.js"),
        ("doomed.js", "SIGKILL", "SIGINT", {"killed"}, "a Node process ended before its coverage was taken"),
    ],
)
def test_a_change_inside_a_function_selects_its_cases_and_the_unsure_ones(repository, name, old, new, cases, why):
    edit(repository, f"src/{name}", old, new)
    chosen, reasons = selected(repository)
    assert chosen == cases | UNSURE and why in reasons, reasons


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("src/app.js", "😀😀", "😀", "src/app.js changed outside any function"),
        ("src/app.js", "name = 'you'", "name = 'me'", "outside any function"),
        ("src/app.js", "function count", "async function count", "outside any function"),
        ("src/app.js", "function unused", "function renamed", "outside any function"),
        ("src/app.js", "const works", "function added() {}\nconst works", "outside any function"),
        ("src/app.js", "function unused() {\n  return 'unused';\n}", "", "outside any function"),
        ("src/app.js", "n * 2;", "n * 2; } function out() {", "outside any function"),
        ("src/app.js", "n * 2", "n * (", "cannot be parsed"),
        ("src/app.js", "n * 2", "require('./unloaded.js')()", "changed in what it imports"),
        ("src/lazy.js", "lazy", None, "src/lazy.js is gone"),
        ("src/unloaded.js", "'unloaded'", "1", "everything: src/unloaded.js changed"),
        ("src/new.js", "", "() => {}", "everything: src/new.js changed"),
        ("src/style.css", "p", "a", "everything: src/style.css changed"),
        ("e2e.yaml", "*.md", "*.txt", "all plans share it"),
    ],
)
def test_any_other_change_falls_back_to_the_rule_for_files(repository, name, old, new, why):
    edit(repository, name, old, new)
    chosen, reasons = selected(repository)
    assert chosen == EVERYTHING and why in reasons, reasons


def test_a_change_to_a_function_that_no_case_runs_is_said_to_be_untested(repository):
    edit(repository, "src/app.js", "`hi ", "`hello ")
    edit(repository, "src/app.js", "'unused'", "'other'")
    said = [line for line in selected(repository)[1].splitlines() if "untested" in line]
    assert said == ["nothing that was seen to run `unused` (src/app.js:10): that change is untested"]


@pytest.mark.parametrize("runs", ["node $SOURCES/../dist/tool.js", "cp $SOURCES/../dist/tool.js .; node tool.js"])
def test_a_script_that_a_build_only_copies_counts_as_its_source(project, monkeypatch, runs):
    project.write("src/other.js", "")
    for folder in ("dist", "public"):
        project.write(f"{folder}/tool.js", "const works = { a: () => 1, b: () => 2 };\nworks[process.argv[2]]();\n")
    project.write(".gitignore", "dist/\nbase/\n")
    project.write("e2e.yaml", "{}")
    project.write("plans/p.yaml", HEAD + "".join(case_text(it, f"{{run: [sh, -c, '{runs} {it}']}}") for it in "ab"))
    commit(project.root)
    assert project.e2e("run", "--code-coverage", "--workers", 1, "--evidence", "base").status == 0
    edit(project, "public/tool.js", "=> 2", "=> 3")
    monkeypatch.chdir(project.root)
    assert selected(project, ref="HEAD") == ({"b"}, "p/b: it ran `b` (public/tool.js:1), which changed")


def test_a_changed_plan_is_selected_and_an_ignored_file_selects_nothing(repository):
    edit(repository, "notes.md", "", "Notes")
    assert selected(repository) == (set(), "nothing: no change since base reaches a case")
    edit(repository, "plans/seen.yaml", "It holds.", "It is so.")
    assert selected(repository) == (set(SEEN), "seen: plans/seen.yaml is its plan")


def test_the_command_says_why_it_chose_each_case_after_further_commits(repository):
    edit(repository, "src/app.js", "`hi ", "`hello ")
    git(repository, "commit", "-am", "Second")
    result = repository.e2e("list", "--changed", "base", "--reach", "base", "--json")
    assert {case["id"] for case in json.loads(result.stdout)} == {"greets", *UNSURE}
    assert result.stderr.splitlines() == [
        "selected seen/greets: it ran `greet` (src/app.js:2), which changed",
        "selected unsure/built: it loaded built/bundle.js, which is built, and has no source map",
        "selected unsure/fails: its verdict in that evidence is `failed`",
        "selected unsure/absent: it is missing from that evidence",
        "selected unsure/scriptless: it was not seen to load any script",
    ]
    with pytest.raises(UsageError, match=r"is of the commit \w+, but this branch left HEAD at"):
        selected(repository, ref="HEAD")


def test_evidence_of_a_tree_with_uncommitted_changes_is_refused(repository):
    edit(repository, "src/style.css", "p", "a")
    assert repository.e2e("run", "--case", "idle", "--code-coverage", "--evidence", "dirty").status == 0
    with pytest.raises(UsageError, match=r"was taken while src/style\.css differed from the commit"):
        selected(repository, "dirty")


@pytest.mark.parametrize(
    ("text", "why"), [(None, "has no code coverage"), ("{", "is damaged"), ('{"format": 2}', "upgrade e2e")]
)
def test_evidence_without_readable_coverage_is_refused(repository, text, why):
    shutil.copytree(repository.root / "base", repository.root / "other")
    edit(repository, "other/code.json", "", text)
    with pytest.raises(UsageError, match=why):
        selected(repository, "other")


def test_a_case_that_ran_otherwise_in_the_evidence_is_selected(repository):
    shutil.copytree(repository.root / "base", repository.root / "other")
    run = json.loads((repository.root / "other/run.json").read_text())
    run["fingerprints"]["seen/idle"]["flags"] = "another --var"
    edit(repository, "other/run.json", "", json.dumps(run))
    edit(repository, "src/app.js", "`hi ", "`hello ")
    assert selected(repository, "other")[0] == {"greets", "idle", *UNSURE}


def test_each_save_is_compared_with_the_last_for_what_runs_first(repository):
    first, app = ReachFirst(repository.root, repository.root / "base"), (repository.root / "src/app.js").resolve()
    edit(repository, app, "`hi ", "`hello\n")
    assert first.cases([app]) == {"seen/greets"}
    edit(repository, app, "n * 2", "n * 3")
    assert first.cases([app]) == {"seen/doubles"}
