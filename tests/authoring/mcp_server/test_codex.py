import os
import sys
from pathlib import Path

import pytest
from harness import REPOSITORY


@pytest.mark.slow(seconds=20)
def test_the_real_codex_records_a_case(project):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = project.run("--segment", "authoring", cwd=REPOSITORY, env={"PATH": path})

    assert result.verdicts == {"codex-records-a-case": "passed"}, result
