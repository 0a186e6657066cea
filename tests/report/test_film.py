"""`--video` and `--keep-trace`, and the film in the report."""

import shutil
import zipfile
from itertools import groupby
from pathlib import Path

import pytest
from samples.tools.casting import looks_in

HERE = Path(__file__).parent
TOKEN = "tok-5ecret-17"


def story(result, case):
    """For each window, what it showed once it had a colour."""
    looks = looks_in(result.folder(case) / "apps/notes")
    own = {
        window: [look for its, look in looks if its == window and look not in ("white", "withheld", "hidden", "shown")]
        for window, _ in looks
    }
    return [[look for look, _ in groupby(shown)] for shown in own.values()]


@pytest.mark.slow(seconds=10)
def test_a_passed_case_keeps_its_film_and_its_trace(project):
    plan = shutil.copy(HERE / "filmed.yaml", project.root)
    result = project.run(plan, "--video", "--keep-trace", env={"FILM_TOKEN": TOKEN})

    assert result.status == 0, result
    first, child, restarted = story(result, "changes")
    assert first == ["red", "magenta", "cyan", "closed"], "it is filmed while it shows the secret too"
    assert (child[-2:], restarted[-1]) == (["blue", "closed"], "lime")
    assert story(result, "follows")[0][-1] == "yellow"
    with zipfile.ZipFile(result.folder("changes") / "apps/notes/trace-before-restart-1.zip") as trace:
        text = b"".join(map(trace.read, trace.namelist())).decode(errors="replace")
    assert "[redacted]" in text and TOKEN not in text
    assert (result.folder("follows") / "apps/notes/trace.zip").is_file()

    merged = project.root.parent / "merged #1"
    assert project.e2e("merge", result.evidence, "--out", merged).status == 0
    shutil.rmtree(result.evidence)
    report = f"report={(merged / 'report.html').as_uri()}"
    project.check_plan(shutil.copy(HERE / "film_page.yaml", project.root), "--var", report, "--no-trace")
