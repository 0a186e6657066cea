"""Each fault of the reference app fails its segment at the claim that its header names."""

import re
import shutil
import subprocess

import pytest
import yaml
from harness import REPOSITORY

WORKBENCH = REPOSITORY / "fixtures/workbench"


def break_a_copy(root, patch):
    app = root / "fixtures/workbench"
    shutil.copytree(WORKBENCH, app, ignore=shutil.ignore_patterns("node_modules"))
    (app / "node_modules").symlink_to(WORKBENCH / "node_modules")
    shutil.copytree(REPOSITORY / "plans", root / "plans", ignore=shutil.ignore_patterns("examples"))
    shutil.copy(REPOSITORY / "e2e.yaml", root)
    subprocess.run(["git", "apply", patch], cwd=app, check=True)


@pytest.mark.parametrize("patch", sorted(WORKBENCH.glob("faults/*.patch")), ids=lambda patch: patch.stem)
def test_fault_fails_at_its_claim_and_shows_the_hint(project, patch):
    header = dict(re.findall(r"^(Segment|Claim): (.+)", patch.read_text(), re.MULTILINE))
    plan = yaml.load((REPOSITORY / f"plans/{header['Segment']}.yaml").read_text(), yaml.CSafeLoader)
    [(case, claim)] = [
        (case, claim) for case in plan["cases"] for claim in case["oracle"] if claim.get("name") == header["Claim"]
    ]
    break_a_copy(project.root, patch)

    result = project.run("--segment", header["Segment"], "--case", case["id"])

    assert result.status == 1, result
    [failed] = [each for each in result.run["cases"] if each["verdict"] == "failed"]
    assert [each["name"] for each in failed["claims"] if each["status"] == "failed"] == [header["Claim"]], result
    assert claim["that"] in result.output
    assert claim["hint"] in result.output
