"""The reference app's segments pass, their cases prove something, and each fault fails at the claim that it names."""

import json
import re

import pytest
from harness import REPOSITORY, Project

pytestmark = pytest.mark.slow(seconds=120)

FAULTS = REPOSITORY / "fixtures/workbench/faults"
SMALLEST = "sites-plugin-auto-install"
LARGE = {"permission-modes": 5, "desktop": 8}  # CI runs these, but leaves out their proof
WITHOUT_FAULTS = ("teams", "returning")


def prove(project, *segments):
    """`prove` starts with an ordinary run of the cases, so its evidence also serves for coverage."""
    evidence = project.root / "evidence"
    flags = (*(f"--segment={it}" for it in segments), "--faults", FAULTS, "--workers", 2, "--evidence", evidence)
    return project.e2e("prove", *flags, "--json", cwd=REPOSITORY, evidence=evidence, timeout=1800)


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("proved") / "project")
    result = prove(project, SMALLEST, *WITHOUT_FAULTS)
    project.assert_nothing_left()
    project.sandboxes.rmdir()
    return result


def assert_proven_and_catches_its_faults(proved, segment, count):
    headers = {
        p.name: dict(re.findall(r"^(Segment|Claim): (.+)", p.read_text(), re.MULTILINE)) for p in FAULTS.iterdir()
    }
    wanted = {name: header["Claim"] for name, header in headers.items() if header["Segment"] == segment}

    assert proved.status == 0, proved
    proof = json.loads(proved.stdout)
    assert [case["outcome"] for case in proof["cases"] if case["segment"] == segment] == ["proven"] * count
    assert wanted
    faults = [fault for fault in proof["faults"] if fault["case"].startswith(f"{segment}/")]
    assert {fault["fault"]: fault["claim"] for fault in faults if fault["outcome"] == "caught"} == wanted
    assert all(fault["hint"] for fault in faults)


def test_the_smallest_segment_is_proven_and_catches_its_faults(proved):
    assert_proven_and_catches_its_faults(proved, SMALLEST, 3)


@pytest.mark.long
@pytest.mark.parametrize(("segment", "count"), LARGE.items())
def test_a_large_segment_is_proven_and_catches_its_faults(project, segment, count):
    assert_proven_and_catches_its_faults(prove(project, segment), segment, count)


def test_the_cases_with_two_apps_and_with_a_state_are_proven(proved):
    outcomes = {case["segment"]: case["outcome"] for case in json.loads(proved.stdout)["cases"]}
    assert [outcomes[segment] for segment in WITHOUT_FAULTS] == ["proven", "proven"]


def test_every_case_passes_and_every_requirement_is_verified_by_a_claim_that_held(proved, project):
    ran = project.run(*(f"--segment={segment}" for segment in LARGE), cwd=REPOSITORY)
    assert (ran.status, list(ran.verdicts.values())) == (0, ["passed"] * sum(LARGE.values())), ran
    evidence = ("--evidence", proved.evidence, "--evidence", ran.evidence)
    result = project.e2e("coverage", *evidence, "--fail-under", 100, cwd=REPOSITORY)
    assert result.status == 0, result
