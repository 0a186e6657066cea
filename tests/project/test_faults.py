"""The reference app's segments pass, their cases prove something, and each fault fails at the claim that it names."""

import json
import re

import pytest
from harness import REPOSITORY, Project

pytestmark = pytest.mark.slow(seconds=300)

FAULTS = REPOSITORY / "fixtures/workbench/faults"
CASES = {"permission-modes": 5, "sites-plugin-auto-install": 3, "desktop": 8}
WITHOUT_FAULTS = ("teams", "returning")


@pytest.fixture(scope="module")
def proved(tmp_path_factory):
    """`prove` starts with an ordinary run of the cases, so its evidence also serves for coverage."""
    project = Project(tmp_path_factory.mktemp("proved") / "project")
    segments, evidence = [f"--segment={segment}" for segment in (*CASES, *WITHOUT_FAULTS)], project.root / "evidence"
    flags = ("--faults", FAULTS, "--workers", 2, "--json", "--evidence", evidence)
    result = project.e2e("prove", *segments, *flags, cwd=REPOSITORY, evidence=evidence, timeout=1800)
    project.assert_nothing_left()
    project.sandboxes.rmdir()
    return result


@pytest.mark.parametrize(("segment", "count"), CASES.items())
def test_the_segment_is_proven_and_catches_its_faults(proved, segment, count):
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


def test_the_cases_with_two_apps_and_with_a_state_are_proven(proved):
    outcomes = {case["segment"]: case["outcome"] for case in json.loads(proved.stdout)["cases"]}
    assert [outcomes[segment] for segment in WITHOUT_FAULTS] == ["proven", "proven"]


def test_every_requirement_is_verified_by_a_claim_that_ran_and_held(proved, project):
    result = project.e2e("coverage", "--evidence", proved.evidence, "--fail-under", 100, cwd=REPOSITORY)
    assert result.status == 0, result
