import json
import shutil

import pytest
from harness import Project

PLAN = """
    cases:
      - id: cell
        matrix: {n: [1, 2, 3, 4]}
        what: A number is written.
        why: Only the fourth fails.
        how: [{write: n.txt, with: "${{ n }}"}]
        oracle: [{that: It is small., requirements: [R-1], expect: [{expr: n, lt: 4, within: 1ms}]}]
      - {id: later, what: A., why: B., how: [Do it.], oracle: [It is done.]}
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One whole run, and the same in three shards."""
    project = Project(tmp_path_factory.mktemp("shards") / "project")
    project.write("spec.md", "# R-1 Small")
    project.write("e2e.yaml", "requirements: spec.md")
    project.write("plans/plan.yaml", PLAN)
    made = [project.run("--retries", 1, *args) for args in ([], *(["--shard", f"{n}/3"] for n in (1, 2, 3)))]
    project.sandboxes.rmdir()
    return made


@pytest.fixture
def shards(runs, project):
    return [shutil.copytree(run.evidence, project.root / f"s{n}").name for n, run in enumerate(runs[1:], 1)]


def test_three_shards_give_the_verdicts_of_one_run(runs, shards, project):
    merged = project.e2e("merge", *reversed(shards), "--out", "all", evidence=project.root / "all")
    assert merged.status == runs[0].status == 1
    assert list(merged.verdicts.items()) == list(runs[0].verdicts.items())
    assert merged.run["requirements"] == runs[0].run["requirements"] and merged.run["shard"] is None
    failed = merged.case("cell[n=4]")
    for folder in (failed["folder"], failed["attempts"][0]["folder"]):
        assert (merged.evidence / folder / "steps.jsonl").is_file()
    assert 'tests="5" failures="1"' in (merged.evidence / "junit.xml").read_text()
    assert "cell[n=4]" in (merged.evidence / "report.html").read_text() and "cell[n=4]" in merged.output


@pytest.mark.parametrize(
    ("given", "change", "said"),
    [
        ("s1 s2", {}, "missing shard: 3/3"),
        ("s1 s2 s3 s2", {}, "shard 2/3 is doubled"),
        ("s1 s2 s3", {"status": "running"}, "s1 did not finish"),
        ("s1 s2 s3", {"cases": []}, "missing case: plan/"),
        ("s1 s2 s3", {"selected": ["other/case"]}, "another selection"),
        ("s1 s2 s3", {"shard": {"index": 1, "total": 4}}, "s1 is one of 4"),
        (
            "s1 s2 s3",
            {"cases": [{"segment": "plan", "id": "later", "verdict": "todo"}] * 2},
            "doubled case: plan/later",
        ),
        ("s1 s2 s3", {"cases": [{"segment": "a", "id": "b", "verdict": "todo", "folder": "../app"}]}, "lacks the evid"),
        ("s1 s2 app", {}, "no evidence in app"),
    ],
)
def test_shards_that_are_not_one_whole_run_are_refused(shards, project, given, change, said):
    record = project.root / "s1/run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    result = project.e2e("merge", *given.split(), "--out", "all")
    assert result.status == 2 and said in result.output, result
    assert not (project.root / "all").exists()


@pytest.mark.parametrize("out", ["s1", "s1/plan/all", ".", "app"])
def test_merge_replaces_neither_a_shard_nor_a_strangers_folder(shards, project, out):
    before = sorted(project.root.rglob("*"))
    assert project.e2e("merge", *shards, "--out", out).status == 2
    assert sorted(project.root.rglob("*")) == before


def test_a_shard_of_another_plan_is_refused(shards, project):
    project.write("spec.md", "# R-1 Small")
    project.write("e2e.yaml", "requirements: spec.md")
    other = project.run_plan(PLAN.replace("lt: 4", "lt: 5"), "--shard", "3/3")
    result = project.e2e("merge", "s1", "s2", other.evidence, "--out", "all")
    assert result.status == 2 and "ran other plans than s1: plan/cell[n=1]" in result.output, result
    assert not (project.root / "all").exists()


def test_a_shard_with_no_fingerprints_is_merged_with_a_warning(shards, project):
    record = project.root / "s2/run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"fingerprints": None}))
    merged = project.e2e("merge", *shards, "--out", "all", evidence=project.root / "all")
    assert merged.status == 1 and "s2 has no fingerprints" in merged.stderr, merged
    assert merged.run["fingerprints"] is None
