"""No run replaces a file that is the user's own."""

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


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--strict",), 1)])
def test_update_in_ci_is_a_warning(project, flags, status):
    result = project.run_plan(one_case("", golden("golden.txt")), "--update", *flags, env={"CI": "true"})
    assert result.status == status and "--update wrote plans/golden.txt in CI" in result.output, result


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
