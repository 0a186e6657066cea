"""No run replaces a file that is the user's own."""

import sqlite3
from contextlib import closing

import pytest
from harness import case_text, one_case

OWN = {
    "e2e.yaml": "plugins: [plugin.py]\nrequirements: [spec.md]\n",
    "plugin.py": "import helper\n",
    "helper.py": "WORD = 1\n",
    "spec.md": "- R-1 It works.\n",
    "plans/steps.py": "def step(context): pass\n",
    "plans/original.txt": "mine\n",
    "plans/originals/a.txt": "mine\n",
    "plans/other.yaml": one_case(
        "{python: 'steps.py:step'}", "{file: a, same_as: original.txt}, {tree: ., same_as: originals}"
    ),
}
ROLES = {
    "plan.yaml": "a plan",
    "other.yaml": "a plan",
    "link.txt": "a plan",
    "../e2e.yaml": "the configuration",
    "../plugin.py": "a plugin",
    "../helper.py": "Python code",
    "steps.py": "Python code",
    "../spec.md": "a requirements document",
    "original.txt": "compared by `same_as`",
    "originals/a.txt": "compared by `same_as`",
}


def golden(name):
    return f"{{expr: \"'new'\", golden: {name}, within: 0ms}}"


@pytest.mark.fast
def test_update_replaces_golden_files_and_nothing_else(project):
    project.write("plans/golden.txt", "old\n")
    cases = [case_text(f"c{index}", expect=golden(name)) for index, name in enumerate([*ROLES, "golden.txt"])]
    files = {**OWN, "plans/plan.yaml": "cases:\n" + "".join(cases)}
    before = {(path := project.write(name, text)): path.read_text() for name, text in files.items()}
    (project.root / "plans/link.txt").symlink_to("other.yaml")
    result = project.run("plans/plan.yaml", "--update")
    *refused, updated = result.run["cases"]
    for case, role in zip(refused, ROLES.values(), strict=True):
        assert case["verdict"] == "failed" and f" is {role}" in case["reason"], result
    assert {path: path.read_text() for path in before} == before
    assert (updated["verdict"], updated["warnings"]) == ("passed", [])
    assert (project.root / "plans/golden.txt").read_text() == "new\n"


@pytest.mark.fast
def test_update_keeps_inputs_and_gives_a_golden_file_one_value(project):
    kept = [project.write(f"plans/{name}", "true\n") for name in ("seed.txt", "tool.sh")]
    cases = [
        case_text("copied", "{copy: seed.txt, to: a}", golden("seed.txt")),
        case_text("ran", "{run: [sh, '${{ plan_dir }}/tool.sh']}", golden("tool.sh")),
        case_text("namesake", "{run: [touch, out.txt]}", "{file: out.txt, golden: out.txt, within: 0ms}"),
        case_text("cell", "", "{expr: m | lower, golden: one.txt, within: 0ms}", matrix="{m: [a, b]}"),
        case_text("same", "", golden("same.txt"), matrix="{m: [a, b]}"),
    ]
    project.write("plans/out.txt", "old\n")
    project.write("plans/one.txt", "a\n")
    copied, ran, namesake, first, second, *same = project.run_plan("cases:\n" + "".join(cases), "--update").run["cases"]
    assert all("an input of this case" in case["reason"] for case in (copied, ran))
    assert [path.read_text() for path in kept] == ["true\n"] * 2
    assert {case["verdict"] for case in (namesake, first, *same)} == {"passed"}
    assert "needs another value in plans/one.txt" in second["reason"]
    assert (project.root / "plans/one.txt").read_text() == "a\n"


@pytest.mark.fast
def test_update_is_refused_in_ci(project):
    result = project.run_plan(one_case("", golden("golden.txt")), "--update", env={"CI": "true"})
    assert result.status == 2 and "--update is refused in CI" in result.output, result
    assert not (project.root / "plans/golden.txt").exists()
    assert project.run("--update", env={"CI": "false"}).status == 0
    assert (project.root / "plans/golden.txt").read_text() == "new\n"


@pytest.mark.fast
def test_update_writes_a_golden_file_only_once_its_case_has_passed(project):
    wrong = "{expr: '1', equals: 2, within: 0ms}"
    cases = {
        "claim": case_text("claim", golden("claim.txt"), wrong),
        "teardown": case_text("teardown", "{write: spoiled, with: x}", golden("teardown.txt")),
        "blocked": case_text("blocked", golden("blocked.txt") + ", {run: [no-such-program]}"),
        "known": case_text("known", "", golden("known.txt"), known="It is wrong."),
        "passed": case_text("passed", golden("passed.txt"), golden("passed.txt")),
    }
    files = {name: project.write(f"plans/{name}.txt", "old\n") for name in cases}
    head = "teardown: [{file: spoiled, exists: false, within: 0ms}]\ncases:\n"
    result = project.run_plan(head + "".join(cases.values()), "--update")
    assert list(result.verdicts.values()) == ["failed", "failed", "blocked", "known", "passed"], result
    assert [name for name, file in files.items() if file.read_text() != "old\n"] == ["passed"]
    assert result.case("claim")["notes"] == ["plans/claim.txt is left as it was, as the case did not pass"]


@pytest.mark.fast
def test_a_shared_session_writes_the_golden_files_of_the_cases_that_passed(project):
    cases = case_text("a", "", golden("a.txt")) + case_text("b", golden("b.txt") + ", {run: ['false']}")
    result = project.run_plan(f"session: shared\ncases:\n{cases}", "--update")
    assert result.verdicts == {"a": "passed", "b": "failed"}, result
    assert [path.name for path in project.root.glob("plans/*.txt")] == ["a.txt"]


@pytest.mark.fast
def test_a_case_that_lint_fails_under_strict_writes_no_golden_file(project):
    plan = one_case("{expr: '1', schema: {type: number, nullable: true}}", golden("a.txt"))
    result = project.run_plan(plan, "--update", "--strict")
    assert (result.verdicts, (project.root / "plans/a.txt").exists()) == ({"a": "failed"}, False), result
    assert (project.run("--update").status, (project.root / "plans/a.txt").exists()) == (0, True)


def test_record_replaces_only_a_cassette(project):
    kept = [project.write(f"plans/{name}", "theme: dark\n") for name in ("settings.yaml", "tape.pinned.yaml")]
    model = "{real: {model: {turns: []}}, llm: {model: {cassette: %s, upstream: '${{ fixtures.real.url }}'}}}"
    cases = [case_text(name, fixtures=model % f"{name}.yaml") for name in ("settings", "tape", "plan")]
    kept.append(project.write("plans/plan.yaml", "cases:\n" + "".join(cases)))
    before = [path.read_text() for path in kept]
    result = project.run("--record")
    for case, path in zip(result.run["cases"], kept, strict=True):
        assert f"{path.name} is not part of a cassette" in case["reason"], result
    assert [path.read_text() for path in kept] == before


@pytest.mark.fast
def test_no_write_leaves_the_sandbox_through_a_link(project):
    mine = project.write("mine/a.txt", "mine")
    project.write("plans/other/file", "theirs")
    project.write("plans/other/folder/a.txt", "theirs")
    (seed := project.root / "plans/seed").mkdir()
    for name, target in {"file": mine, "folder": mine.parent, "dangling": mine.parent / "new", "inner": "own"}.items():
        (seed / name).symlink_to(target)
    writes = [
        "{write: p/file, with: x}",
        "{write: p/folder/deep/new, with: x}",
        "{write: p/dangling, with: x}",
        "{copy: other/file, to: p/file}",
        "{copy: other, to: p}",
        "{sql: 'create table t (a)', db: p/folder/a.db}",
        """{sql: "attach '${{ workspace }}/p/dangling' as b; create table b.t (a)", db: a.db}""",
        "{remove: p/folder/a.txt}",
    ]
    copies = "{copy: seed, to: p}"
    cases = [case_text(f"failed-{index}  # says: sandbox", f"{copies}, {write}") for index, write in enumerate(writes)]
    allowed = f"{copies}, {{write: p/inner, with: x}}, {{remove: p/file}}, {{write: p/file, with: x}}"
    cases.append(case_text("passed-inside", allowed, "{file: p/own, equals: x}, {file: p/folder/a.txt, equals: mine}"))
    project.check_plan(project.write("plans/plan.yaml", "cases:\n" + "".join(cases)))
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")


@pytest.mark.fast
def test_a_step_changes_a_file_outside_the_sandbox_only_if_it_says_so(project):
    mine = project.write("mine/a.txt", "mine")
    project.write("plans/seed/a.txt", "theirs")
    with closing(sqlite3.connect(database := mine.with_name("a.db"))) as connection:
        connection.execute("create table t (a)")
    before, out = database.read_bytes(), "${{ project_dir }}/mine"
    writes = [
        f"write: '{out}/a.txt', with: x",
        f"write: '{'../' * 20}{out}/deep/new.txt', with: x",
        f"copy: seed/a.txt, to: '{out}/a.txt'",
        f"copy: seed, to: '{out}'",
        f"sql: 'insert into t values (1)', db: '{out}/a.db'",
        f"sql: 'create table t (a)', db: '{out}/deeper/new.db'",
        f"""sql: "attach 'file:{out}/b.db' as b; create table b.t (a)", db: a.db""",
        f"sql: 'attach ? as b', with: ['{out}/c.db'], db: a.db",
        f"""sql: "vacuum into '{out}/d.db'", db: a.db""",
    ]
    linked = f"{{run: [ln, '{out}/a.txt', hard]}}, {{write: hard, with: x}}"
    refused = [*(f"{{{write}}}" for write in writes), linked, f"{{remove: '{out}/a.txt'}}"]
    cases = [case_text(f"failed-{index}  # says: outside the sandbox", how) for index, how in enumerate(refused)]
    inside = (
        f"""{{sql: "attach 'file:{out}/a.db?mode=ro' as b; create table t as select * from b.t; vacuum", db: a.db}}"""
    )
    inside += ", {run: [ln, a.db, b.db]}, {write: b.db, with: x}"
    cases.append(
        case_text("passed-reads", inside, f"{{sql: 'select count(*) n from t', db: '{out}/a.db', equals: [{{n: 0}}]}}")
    )
    project.check_plan(project.write("plans/plan.yaml", "cases:\n" + "".join(cases)))
    assert (sorted(mine.parent.iterdir()), mine.read_text(), database.read_bytes()) == (
        [database, mine],
        "mine",
        before,
    )

    allowed = project.run_plan(
        one_case(", ".join(f"{{{write}, outside: true}}" for write in writes), "{expr: '1', equals: 1}")
    )
    assert (allowed.status, mine.read_text()) == (0, "theirs"), allowed
    assert database.read_bytes() != before
    assert all((mine.parent / name).exists() for name in ("deep/new.txt", "deeper/new.db", "b.db", "d.db"))
