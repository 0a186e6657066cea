import re
import subprocess

import pytest
from harness import REPOSITORY


@pytest.mark.slow
def test_the_workflows_pass_actionlint(tmp_path):
    """Both the repository's own, and the one in the manual."""
    manual = (REPOSITORY / "docs/tutorial.md").read_text()
    (example,) = re.findall(r"```yaml\n(# \.github/.*?)```", manual, re.DOTALL)
    (tmp_path / "example.yml").write_text(example)
    workflows = [*(REPOSITORY / ".github/workflows").glob("*.yml"), tmp_path / "example.yml"]
    assert len(workflows) > 1
    done = subprocess.run(["actionlint", *workflows], cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
