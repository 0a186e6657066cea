"""Evidence counts only for a case as it stands now."""

import json

import pytest
from harness import Project, one_case

from e2eplan.plan.fingerprint import fingerprints
from e2eplan.plan.plans import load_plan
from e2eplan.plan.project import open_project

FILES = {
    "spec.md": "- R-1 It works.\n",
    "e2e.yaml": """
        requirements: spec.md
        plugins: [plugin.py]
        vars: {word: hello}
        flows:
          greet: {steps: [{write: a.txt, with: "${{ vars.word }}"}]}
          unused: {steps: [{write: b.txt, with: idle}]}
        fixtures:
          api: {http: {routes: {/a: {body: served}}}}
    """,
    "plugin.py": "LEVEL = 1\n",
    "plans/steps.py": "from helper import VALUE\ndef step(context): return VALUE\n",
    "plans/helper.py": "VALUE = 1\n",
    "plans/seed/a.txt": "seeded\n",
    "data/input.txt": "outside\n",
    "dist/built.txt": "compiled\n",
    "cache/made.txt": "generated\n",
    ".gitignore": "cache/\n",
    "plans/golden.txt": "hello\n",
    "plans/plan.yaml": """
        session: shared
        prepare:
          - {copy: seed, to: seed}
          - {run: [cat, data/input.txt, dist/built.txt], cwd: "${{ project_dir }}"}
          - {copy: ../cache/made.txt, to: made.txt}
        cases:
          - {id: first, what: A., why: B., how: [{write: c.txt, with: early}], oracle: [{that: C., expect: [{file: c.txt, exists: true}]}]}
          - id: second
            what: It is done.
            why: It matters.
            how: [{use: greet}, {python: "steps.py:step"}, {request: "GET ${{ fixtures.api.url }}/a"}]
            oracle:
              - that: It greets.
                requirements: [R-1]
                expect: [{file: a.txt, equals: "${{ vars.word }}", golden: golden.txt}]
          - {id: third, what: A., why: B., how: [{write: d.txt, with: late}], oracle: [{that: D., expect: [{file: d.txt, exists: true}]}]}
    """,  # noqa: E501
}


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    """Of a run in another folder, as on another machine."""
    project = Project(tmp_path_factory.mktemp("ran") / "project")
    for name, text in FILES.items():
        project.write(name, text)
    result = project.run()
    project.sandboxes.rmdir()
    assert result.status == 0, result
    return result.evidence


def covered(project, evidence, *flags, edits=()):
    for name, text in FILES.items():
        for old, new in edits:
            text = text.replace(old, new)
        project.write(name, text)
    return row(project.e2e("coverage", "--json", "--evidence", evidence, *flags))


def row(result):
    assert result.status == 0, result
    (requirement,) = json.loads(result.stdout)["requirements"]
    return requirement["status"], requirement["links"][0]["why"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("golden: golden.txt", "contains: h"),
        ("It greets.", "It pays."),
        ("write: a.txt", "write: z.txt"),
        ("word: hello", "word: bye"),
        ("body: served", "status: 500"),
        ("to: seed", "to: elsewhere"),
        ("with: early", "with: earlier"),
    ],
)
def test_a_changed_case_is_not_verified(project, evidence, old, new):
    assert covered(project, evidence, edits=[(old, new)]) == ("planned", "it has changed since it ran")


@pytest.mark.parametrize(
    "edit", [("hello\n", "bye\n"), ("seeded", "x"), ("VALUE = 1", "VALUE = 2"), ("LEVEL", "L"), ("outside", "x")]
)
def test_nor_is_one_whose_file_changed(project, evidence, edit):
    status, why = covered(project, evidence, edits=[edit])
    assert status == "planned" and "a file that it uses has changed" in why


def test_what_does_not_bear_on_the_claim_may_change(project, evidence):
    edits = [
        ("It matters.", "It pays.  # a comment"),
        ("compiled", "rebuilt"),
        ("generated", "made again"),
        ("with: idle", "with: unused"),
        ("with: late", "with: later"),
        ("session: shared", "tags: [slow]\n        session: shared"),
        ("seeded\n", "seeded\r\n"),
    ]
    assert covered(project, evidence, edits=edits) == ("verified", None)


def test_a_var_that_changes_a_claim_makes_it_another(project, evidence):
    assert covered(project, evidence, "--var", "word=hello")[0] == "verified"
    status, why = covered(project, evidence, "--var", "word=bye")
    assert status == "planned" and "--var changed a claim" in why


def test_evidence_with_no_fingerprints_counts_with_a_warning(project, evidence):
    record = json.loads((evidence / "run.json").read_text())
    del record["fingerprints"]
    old = project.write("old/run.json", json.dumps(record)).parent
    assert covered(project, old)[0] == "verified"
    assert "has no fingerprints" in project.e2e("coverage", "--evidence", old).stderr


ONE_CLAIM = """
    cases:
      - id: a
        what: A.
        why: B.
        how: []
        oracle: [{that: It holds., requirements: [R-1], expect: [{expr: "1", equals: 1}]}%s]
        %s
"""


@pytest.mark.parametrize(
    ("claim", "key", "status", "why"),
    [
        (", {that: No., expect: [{expr: '1', equals: 2, within: 0ms}]}", "", "planned", "failed at another claim"),
        ("", "fixtures: {llm: {model: {turns: [{say: Never asked for.}]}}}", "failing", "the case failed"),
    ],
)
def test_a_claim_that_held_in_a_failed_case_verifies_nothing(project, claim, key, status, why):
    ran = project.run_plan(ONE_CLAIM % (claim, key))
    found = row(project.e2e("coverage", "--json", "--evidence", ran.evidence))
    assert found[0] == status and why in found[1]


def test_every_cell_of_a_matrix_must_pass_in_one_run_or_another(project):
    project.write("plans/plan.yaml", ONE_CLAIM % ("", "matrix: {n: [1, 2]}"))
    one, two = (project.run("--case", f"a[n={n}]").evidence for n in (1, 2))
    assert row(project.e2e("coverage", "--json", "--evidence", one)) == (
        "planned",
        "every cell must pass; plan/a[n=2]: it has not run",
    )
    assert row(project.e2e("coverage", "--json", "--evidence", one, "--evidence", two))[0] == "verified"


@pytest.mark.fast
@pytest.mark.parametrize("name", ["stubs/early.js", "plans/data.json"])
def test_a_script_that_the_app_requires_counts_with_what_it_loads(project, name):
    project.write("stubs/early.js", "require('../plans/data')")
    project.write("plans/data.json", "1")
    path = project.write(
        "plans/plan.yaml", "app: {electron: ../app, require: ../stubs/early.js}\n" + one_case("", "{visible: a}")
    )

    def taken():
        return list(fingerprints(load_plan(open_project([path]), path).cases, {}, None).values())

    before = taken()
    assert taken() == before
    project.write(name, "2")
    assert taken() != before
