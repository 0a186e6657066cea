import json
import re

import pytest

pytestmark = pytest.mark.fast

DOCUMENT = """
    - R-1 Held <script>boo()</script> [red]x[/red] | y
    - R-2 Held here and failed there
    - R-3 Never reached
    - R-4 Skipped
    - R-5 To do
    - R-6 Manual claim
    - R-7 Elsewhere
    - R-7-AC1 With its requirement
    - R-8 Named by nothing
    - R-9 Named by a case, unlike its criteria
    - R-9-AC1 Not named
    - R-10 All criteria
    - R-10-AC1 Held
    - R-10-AC2 Elsewhere
    - R-11 Known
    - R-12 Manual case
    - R-13 A case that passed
    - R-14 One cell of a matrix fails
    - R-15 A step fails before it
"""
PLAN = """
    cases:
      - &case
        id: passes
        requirements: [R-9, R-13]
        what: A.
        why: B.
        how: [{write: a.txt, with: a}]
        oracle:
          - {that: Holds., requirements: [R-1, R-2, R-10-AC1], expect: &holds [{file: a.txt, equals: a}]}
          - {that: Names none., expect: *holds}
          - {that: By hand., requirements: [R-6], manual: It takes eyes.}
      - <<: *case
        id: fails
        requirements: []
        oracle:
          - {that: Fails., requirements: [R-2], expect: &fails [{file: a.txt, equals: b, within: 1ms}]}
          - {that: Is not reached., requirements: [R-3], expect: *holds}
      - {<<: *case, id: skipped, skip: Not now., requirements: [R-4], oracle: [{that: Holds., expect: *holds}]}
      - {<<: *case, id: todo, requirements: [R-5], how: [Do it.], oracle: [It is done.]}
      - {<<: *case, id: known, known: A bug., requirements: [R-11], oracle: [{that: Fails., expect: *fails}]}
      - {<<: *case, id: manual, manual: By hand., requirements: [R-12], oracle: [{that: Holds., expect: *holds}]}
      - <<: *case
        id: stops
        requirements: [R-15]
        how: [{copy: absent.txt, to: a.txt}]
        oracle: [{that: Holds., expect: *holds}]
      - <<: *case
        id: matrix
        matrix: {text: [a, b]}
        requirements: []
        oracle: [{that: Is it., requirements: [R-14], expect: [{file: a.txt, equals: "${{ text }}", within: 1ms}]}]
"""


@pytest.fixture
def covered(project):
    project.write("spec.md", DOCUMENT)
    project.write("e2e.yaml", "requirements: {documents: spec.md, elsewhere: {R-7: Units., R-10-AC2: Units.}}")
    project.write("plans/plan.yaml", PLAN)
    return project


def statuses(project, *args):
    result = project.e2e("coverage", "--json", *args)
    assert result.status == 0, result
    found = {}
    for row in json.loads(result.stdout)["requirements"]:
        found.setdefault(row["status"], []).append(row["id"])
    return found


def test_each_id_gets_one_status(covered):
    assert statuses(covered, "--evidence", covered.run().evidence) == {
        "verified": ["R-1", "R-10", "R-10-AC1", "R-13"],
        "failing": ["R-2", "R-11", "R-14", "R-15"],
        "partial": ["R-9"],
        "planned": ["R-3", "R-4"],
        "todo": ["R-5"],
        "manual": ["R-6", "R-12"],
        "elsewhere": ["R-7", "R-7-AC1", "R-10-AC2"],
        "uncovered": ["R-8", "R-9-AC1"],
    }


def test_nothing_is_verified_until_it_ran(covered):
    before = statuses(covered)
    assert "verified" not in before and "R-1" in before["planned"]
    covered.e2e("run", "--case", "passes")
    assert "R-1" in statuses(covered)["verified"]


def test_old_evidence_does_not_vouch_for_a_changed_plan(covered):
    evidence = covered.run("--case", "passes").evidence
    covered.write("plans/plan.yaml", PLAN.replace("[R-1, R-2,", "[R-8, R-2,"))
    found = statuses(covered, "--evidence", evidence)
    assert "R-1" in found["uncovered"] and "R-8" in found["planned"]


def test_the_gate_and_the_tables(covered):
    evidence = covered.run().evidence
    text = covered.e2e("coverage", "--evidence", evidence, "--fail-under", 21.4)
    assert text.status == 0
    assert "3 of 14 verified (21.4%)" in text.stdout and "<script>boo()</script> [red]x[/red]" in text.stdout
    markdown = covered.e2e("coverage", "--evidence", evidence, "--markdown", "--fail-under", 21.5)
    assert markdown.status == 1 and "below 21.5%" in markdown.stderr
    assert (
        r"| R-1 | verified | Held \<script\>boo()\</script\> \[red\]x\[/red\] \| y | plan/passes |" in markdown.stdout
    )


def test_coverage_needs_real_evidence_and_its_gate_needs_documents(covered):
    result = covered.e2e("coverage", "--evidence", "app")
    assert result.status == 2 and "no evidence in app" in result.output
    covered.write("e2e.yaml", "plans: plans/")
    result = covered.e2e("coverage")
    assert result.status == 0 and "R-5" in result.stdout and "R-8" not in result.stdout
    assert "only the IDs in the plans are counted" in result.stderr
    result = covered.e2e("coverage", "--fail-under", 1)
    assert result.status == 2 and "`requirements`" in result.output


def test_only_lint_minds_what_looks_like_a_key(covered):
    covered.write("plans/plan.yaml", PLAN.replace("with: a}", "with: sk-" + "q7Zr" * 8 + "}"))
    assert "[literal-secret]" in covered.e2e("lint").stdout
    assert "R-1" in statuses(covered)["planned"]
    covered.write("plans/plan.yaml", PLAN.replace("R-13", "R-99"))
    assert covered.e2e("coverage").status == 2


GOOD = """
    cases:
      - id: good
        what: A.
        why: B.
        how: []
        oracle:
          - {that: Holds., requirements: [W-1, W-2, W-3, W-4, W-5, W-6, W-7-AC1], expect: [{expr: "1", equals: 1}]}
"""
RED = """
    cases:
      - &case
        id: fails
        requirements: [W-1, W-7]
        what: A.
        why: B.
        how: []
        oracle:
          - {that: Held before., requirements: [W-2], expect: &holds [{expr: "1", equals: 1}]}
          - {that: Fails., requirements: [W-8], expect: [{expr: "1", equals: 2, within: 0ms}]}
          - {that: Is not reached., requirements: [W-3], expect: *holds}
          - {that: By hand., requirements: [W-4], manual: It takes eyes.}
      - <<: *case
        id: blocked
        requirements: [W-5]
        how: [{write: a, with: "${{ secrets.UNSET }}"}]
        oracle: [{that: Holds., expect: *holds}]
      - {<<: *case, id: skipped, skip: Not now., requirements: [W-6], oracle: [{that: Holds., expect: *holds}]}
"""


def test_an_id_is_not_verified_while_a_red_case_names_it(project):
    project.write("spec.md", "".join(f"- W-{name} It works.\n" for name in [*range(1, 9), "7-AC1"]))
    project.write("e2e.yaml", "requirements: spec.md\nsecrets: [UNSET]")
    project.write("plans/good.yaml", GOOD)
    project.write("plans/red.yaml", RED)
    ran = project.run()
    assert ran.verdicts == {"good": "passed", "fails": "failed", "blocked": "blocked", "skipped": "skipped"}

    def verified(*args):
        return statuses(project, "--evidence", ran.evidence, *args)["verified"]

    assert verified() == verified("plans/good.yaml") == ["W-6", "W-7-AC1"]
    assert "2 of 9 verified" in (text := project.e2e("coverage", "--evidence", ran.evidence).stdout)
    assert "red/blocked (it was blocked" in text and "red/fails (it failed" in text
    assert re.search(r'"verified": ?2, ?"total": ?9', (ran.evidence / "report.html").read_text())

    project.write("plans/red.yaml", RED.replace("equals: 2", "equals: 1").replace("${{ secrets.UNSET }}", "a"))
    assert verified() == ["W-6", "W-7-AC1"]
    assert len(verified("--evidence", project.run("plans/red.yaml").evidence)) == 9


def test_a_run_that_leaves_a_case_out_does_not_clear_it(project):
    project.write("spec.md", "".join(f"- W-{name} It works.\n" for name in [*range(1, 9), "7-AC1"]))
    project.write("e2e.yaml", "requirements: spec.md\nsecrets: [UNSET]")
    project.write("plans/good.yaml", GOOD)
    project.write("plans/red.yaml", RED)
    evidence = project.run("--segment", "good").evidence

    assert statuses(project, "--evidence", evidence)["verified"] == ["W-6", "W-7-AC1"]
    text = project.e2e("coverage", "--evidence", evidence).stdout
    assert "2 of 9 verified" in text and "red/blocked (it has not run" in text
    assert re.search(r'"verified": ?2, ?"total": ?9', (evidence / "report.html").read_text())
