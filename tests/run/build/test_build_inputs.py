"""What makes a build with no `inputs` run again."""

import asyncio
import os
import shutil

import pytest
from harness import commit, one_case

from e2eplan.evidence.redact import Redactor
from e2eplan.plan.plans import load_plans
from e2eplan.plan.project import open_project
from e2eplan.run.build.readying import Readying
from e2eplan.session.settings import Settings

BUILD = "mkdir -p made; echo $$ > made/main.js; echo $$ >> builds.txt; if [ -f ../../more ]; then . ../../more; fi"
FILES = {
    ".gitignore": ".env\ngenerated\nnode_modules\n",
    "shared/words.js": "a",
    "desktop/e2e.yaml": "apps: {app: {stdio: [cat], build: {command: [sh, build.sh]}}}",
    "desktop/build.sh": BUILD,
    "desktop/plans/plan.yaml": "app: app\n" + one_case("", "{expr: '1', equals: 1}"),
    "desktop/src/main.js": "a",
    "desktop/.env": "A=1",
    "desktop/generated/api.js": "a",
    "node_modules/left-pad/index.js": "a",
    "../linked/index.js": "a",
}


class Repository:
    def __init__(self, top):
        self.top = top
        for name, text in FILES.items():
            self.write(name, text)
        (top / "node_modules/linked").symlink_to("../../linked")

    def write(self, name, text):
        (path := self.top / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def get_ready(self):
        """What it says, which is nothing if the build is reused."""
        said = []
        (plan,) = load_plans(open_project([self.top / "desktop"]), [])
        readying = Readying(Settings(), Redactor([]), lambda text, _: said.append(text))
        asyncio.run(readying.prepare([(plan.cases[0], None)]))
        assert readying.of(plan.cases[0]).reason is None
        return "\n".join(said)


@pytest.fixture(params=["in Git", "without Git"])
def repository(request, tmp_path):
    repository = Repository(tmp_path / "repository")
    if request.param == "in Git":
        commit(repository.top)
    assert "running the build" in repository.get_ready()
    return repository


def test_each_file_that_it_could_read_counts(repository):
    names = ["desktop/src/main.js", "desktop/src/new.js", "desktop/.env", "desktop/generated/api.js"]
    names += ["../linked/index.js"] + ["shared/words.js"] * (repository.top / ".git").exists()
    for name in names:
        assert repository.get_ready() == ""
        repository.write(name, "other")
        assert f"{name.removeprefix('../')} has changed since the last build" in repository.get_ready()
    repository.write("node_modules/left-pad/index.js", "patched")
    assert "node_modules has changed" in repository.get_ready()
    (repository.top / "desktop/src/main.js").unlink()
    assert "main.js has changed" in repository.get_ready()
    shutil.rmtree(repository.top / "desktop/made")
    assert "output has changed" in repository.get_ready()


def test_plans_evidence_and_caches_do_not(repository):
    repository.write("desktop/plans/plan.yaml", FILES["desktop/plans/plan.yaml"].replace("matters", "pays"))
    for name in ("plans/golden.txt", "shards/1/run.json", "shards/1/junit.xml", "run.log", "../node_modules/.cache/a"):
        repository.write(f"desktop/{name}", "new")
    os.utime(repository.top / "desktop/src/main.js", (1, 1))
    assert repository.get_ready() == ""


def test_a_variable_counts_unless_each_shell_has_its_own(repository, monkeypatch):
    for name in ("SHLVL", "OLDPWD", "TERM_SESSION_ID", "SSH_AUTH_SOCK", "GITHUB_OUTPUT"):
        monkeypatch.setenv(name, "another")
    assert repository.get_ready() == ""
    for value in ("first-5ecre7", "second-5ecre7"):
        monkeypatch.setenv("VITE_KEY", value)
        assert "variable" in repository.get_ready()
    assert not any("5ecre7" in file.read_text() for file in (repository.top / "desktop/.e2e").rglob("*.json"))
    monkeypatch.delenv("VITE_KEY")
    assert "the variable VITE_KEY has changed" in repository.get_ready()


@pytest.mark.parametrize("name", ["src/main.js", ".env"])
def test_a_save_during_the_build_is_not_taken_for_its_output(repository, name):
    repository.write("../more", f"echo saved > {name}")
    repository.write("desktop/src/new.js", "")
    assert f"{name} changed during the build" in repository.get_ready()
    repository.write("../more", "")
    assert "running the build" in repository.get_ready()
    assert repository.get_ready() == ""


def test_inputs_may_only_leave_files_out(repository):
    repository.write("desktop/e2e.yaml", FILES["desktop/e2e.yaml"].replace("]}}}", "], inputs: ['!docs/']}}}"))
    repository.get_ready()
    repository.write("desktop/docs/a.md", "new")
    assert repository.get_ready() == ""
    repository.write("desktop/.env", "A=2")
    assert ".env has changed" in repository.get_ready()
