"""The reference app's segments pass, their cases prove something, and each fault fails at the claim that it names."""

import json
import re

import pytest
from harness import REPOSITORY

FAULTS = REPOSITORY / "fixtures/workbench/faults"


@pytest.mark.parametrize(
    ("segment", "count"), [("permission-modes", 5), ("sites-plugin-auto-install", 3), ("desktop", 8)]
)
def test_the_segment_is_proven_and_catches_its_faults(project, segment, count):
    headers = {
        p.name: dict(re.findall(r"^(Segment|Claim): (.+)", p.read_text(), re.MULTILINE)) for p in FAULTS.iterdir()
    }
    wanted = {name: header["Claim"] for name, header in headers.items() if header["Segment"] == segment}
    flags = ("--faults", FAULTS, "--workers", 2, "--json", "--evidence", project.root / "evidence")

    result = project.e2e("prove", "--segment", segment, *flags, cwd=REPOSITORY, timeout=900)

    assert result.status == 0, result
    proof = json.loads(result.stdout)
    assert [case["outcome"] for case in proof["cases"]] == ["proven"] * count
    assert wanted
    assert {fault["fault"]: fault["claim"] for fault in proof["faults"] if fault["outcome"] == "caught"} == wanted
    assert all(fault["hint"] for fault in proof["faults"])
