"""A run removes from an evidence folder all that a run wrote, and nothing else."""

import importlib
import os
import shutil
import sys
import types
from pathlib import Path

import pytest
from harness import TESTS, case_text

from e2eplan.base import links
from e2eplan.evidence import folders

CASES = "cases:\n" + case_text("a", "{run: [echo, hi]}") + case_text("b", "{run: ['false']}")
MINE = ["notes.md", "run.json.bak", "mine/old/steps.txt", "plan/a/notes.md", "plan/a/logs/mine.log", "plan/b.try-1/x"]


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def add(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")


@pytest.mark.fast
def test_a_run_and_a_merge_keep_the_users_files_in_old_evidence(project):
    project.write("plans/plan.yaml", CASES)
    project.e2e("run", "--retries", 1, "--evidence", "out")
    add(out := project.root / "out", MINE)
    shutil.copytree(out / "plan/b", out / "plan/b-as-it-failed")
    (out / "linked").symlink_to(shutil.copytree(out / "plan", project.root / "elsewhere"))
    kept = sorted([*MINE, *(f"plan/b-as-it-failed/{name}" for name in files_in(out / "plan/b"))])
    elsewhere = files_in(project.root / "elsewhere")

    again = project.e2e("run", "--retries", 1, "--evidence", "out", evidence=out)
    assert [len(again.journal(case, "steps.jsonl")) for case in "ab"] == [2, 1], again
    assert project.e2e("merge", project.run().evidence, "--out", "out").status == 1
    folders.claim_folder(out)
    assert [name for name in files_in(out) if name != folders.MARK] == kept
    assert files_in(project.root / "elsewhere") == elsewhere


@pytest.mark.slow(seconds=8)
def test_all_that_a_run_of_apps_wrote_is_removed_with_or_without_its_lists(project):
    head = "apps: {ann: {electron: ../app}}\nfixtures: {api: {http: {routes: {GET /: {body: a}}}}}\ncases:\n"
    how = "{click: add}, {screenshot: shown}, {request: 'GET ${{ fixtures.api.url }}/'}, {run: [echo, hi]}"
    result = project.run_plan(
        head + case_text("a", how, "{text: count, equals: 2, within: 0ms}"), "--video", "--code-coverage"
    )
    assert (result.folder("a") / "apps/ann/trace.zip").exists(), result
    unlisted = shutil.copytree(
        result.evidence, project.root / "unlisted", ignore=shutil.ignore_patterns(".e2e-written")
    )
    for folder in (result.evidence, unlisted):
        assert [path.name for path in folders.claim_folder(folder).rglob("*")] == [folders.MARK]


def test_pruning_keeps_the_users_files_in_the_evidence_of_an_earlier_release(tmp_path):
    mine = ["notes.md", "verdicts/passed-kept/screenshots/mine.png"]
    for name in ("20200101-000000", "20200101-000001"):
        shutil.copytree(TESTS / "released/format-1/runs/whole", tmp_path / name)
    add(tmp_path / "20200101-000001", mine)
    add(tmp_path, ["latest"])
    new = folders.new_run_folder(tmp_path, keep=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["20200101-000001", new.name, "latest"]
    assert files_in(tmp_path / "20200101-000001") == mine
    assert (tmp_path / "latest").read_text() == "mine"


def test_latest_is_a_junction_on_windows(tmp_path, monkeypatch):
    """As there, an account may make no symbolic link, and a junction takes a whole path and replaces nothing."""
    symlink = os.symlink

    def junction(target, link):
        assert os.path.isabs(target)
        symlink(target, link)

    def forbidden(*_, **__):
        raise PermissionError

    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setitem(sys.modules, "_winapi", types.SimpleNamespace(CreateJunction=junction))
        spec = importlib.util.spec_from_file_location("links_on_windows", links.__file__)
        spec.loader.exec_module(on_windows := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(folders, "point_at_sibling", on_windows.point_at_sibling)
    monkeypatch.setattr(Path, "symlink_to", forbidden)
    first, second = (folders.new_run_folder(tmp_path / "evidence", keep=5) for _ in range(2))
    assert (tmp_path / "evidence/latest").resolve() == second and first.exists()
