"""The package as others get it. A snapshot of the working tree is installed, with its dependencies."""

import shutil
import subprocess
import sys

import pytest
from harness import REPOSITORY, one_case

GIT = ["git", "-c", "user.name=t", "-c", "user.email=t@example.test"]


@pytest.fixture
def snapshot(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(REPOSITORY / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, source)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "snapshot"]):
        subprocess.run([*GIT, *words], cwd=source, check=True)
    return source


@pytest.mark.slow(seconds=60)
def test_pre_commit_installs_the_hook_whose_e2e_also_runs_a_plan(project, snapshot, tmp_path):
    """pre-commit clones the repository and has pip build and install its wheel, with nothing from our environment."""
    revision = subprocess.run([*GIT, "rev-parse", "HEAD"], cwd=snapshot, capture_output=True, text=True).stdout.strip()
    project.write(
        ".pre-commit-config.yaml", f"repos: [{{repo: 'file://{snapshot}', rev: '{revision}', hooks: [id: e2e-lint]}}]"
    )
    env = {**project.env, "PRE_COMMIT_HOME": str(tmp_path / "hooks")}
    env.pop("PYTHONPATH", None)

    def run(*command):
        return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)

    def commit_check(verb):
        project.write(
            "plans/a.yaml", "app: {electron: ../app}\n" + one_case(f"{{{verb}: add}}", "{text: count, equals: 1}")
        )
        assert run("git", "add", ".").returncode == 0
        return run(sys.executable, "-m", "pre_commit", "run")

    run("git", "init", "-q")
    wrong, right = commit_check("clik"), commit_check("click")
    assert (wrong.returncode, "did you mean `click`" in wrong.stdout) == (1, True), wrong.stdout
    assert (right.returncode, "Passed" in right.stdout) == (0, True), right.stdout
    (installed,) = (tmp_path / "hooks").glob("*/py_env*/bin/e2e")
    ran = run(installed, "run")
    assert (ran.returncode, "1 passed" in ran.stdout) == (0, True), ran.stdout + ran.stderr
    shutil.rmtree(tmp_path / "hooks")
