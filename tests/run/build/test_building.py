"""An app's `build`. Most of these apps are never started, which spares the launch."""

import json
import signal
import subprocess
import time

import pytest
from harness import E2E, case_text

CONFIG = """
secrets: [TOKEN]
apps:
  app:
    electron: built
    build: {command: [sh, ../build.sh], inputs: ["built/src/*.{js,css}"]}
  unused:
    electron: app
    build: {command: ["false"], inputs: app}
"""
BUILD = 'echo "$HOME $MINE" >> ../builds.txt; mkdir -p out; cp src/* out/; if [ -f ../more.sh ]; then . ../more.sh; fi'
READS = "{file: '${{ project_dir }}/built/out/main.js', equals: first, within: 0ms}"
PLAN = "apps: {one: {app: app, start: false}, two: {app: app, start: false}}\ncases:\n"


@pytest.fixture
def built(project):
    project.write("e2e.yaml", CONFIG)
    project.write("build.sh", BUILD)
    project.write("built/package.json", '{"main": "out/main.js"}')
    project.write("built/src/main.js", "first")
    project.write("built/src/style.css", "")
    project.write("plans/plan.yaml", PLAN + case_text("a", "", READS) + case_text("b", "", READS))
    project.env |= {"MINE": "mine", "TOKEN": "tok-5ecre7"}
    return project


def builds(project):
    return (project.root / "builds.txt").read_text().splitlines()


@pytest.mark.slow(seconds=8)
def test_it_runs_once_and_again_only_when_something_has_changed(built):
    def count(*args, status=0):
        assert (result := built.run(*args)).status == status, result
        return len(builds(built))

    assert count("--workers", 2) == 1
    assert builds(built) == [f"{built.env['HOME']} mine"]
    built.write("built/src/main.js", "first")  # only its time is new
    assert count() == 1
    built.write("built/src/main.js", "second")
    assert count("--no-build") == 1
    assert count(status=1) == 2
    built.write("built/src/main.js", "first")
    assert count() == 3
    (built.root / "built/out/style.css").unlink()
    assert count() == 4
    built.write("built/out/style.css", "from another branch")
    assert count() == 5
    built.write("e2e.yaml", CONFIG.replace("build.sh]", "build.sh, --debug]"))
    assert count() == 6


@pytest.mark.slow(seconds=3)
def test_an_input_that_changes_during_the_build_is_built_again(built):
    more = built.write("more.sh", "printf second > src/main.js")
    assert "main.js changed during the build" in built.run().stdout
    more.unlink()
    assert built.run().verdicts == {"a": "failed", "b": "failed"}


@pytest.mark.slow(seconds=3)
def test_a_failed_build_blocks_its_cases_with_its_output_and_is_tried_again(built):
    built.write("more.sh", 'printf "\\033[31mno such module\\033[0m, with $TOKEN\\n" >&2; exit 7')
    built.write("plans/other.yaml", "cases:\n" + case_text("c"))
    result = built.run()

    assert result.status == 3 and result.verdicts == {"a": "blocked", "b": "blocked", "c": "passed"}, result
    assert "the build failed: `sh ../build.sh` exited with code 7" in result.case("b")["reason"]
    assert result.stdout.count("no such module") == 1 and "e2e.yaml:5" in result.stdout, result
    assert (result.folder("b") / "logs/build.log").read_text().startswith("no such module, with ")
    written = [file.read_text() for file in result.evidence.rglob("*") if file.is_file()]
    assert not any("tok-5ecre7" in text for text in (result.output, *written))
    assert built.run().status == 3 and len(builds(built)) == 2


@pytest.mark.fast
def test_a_build_that_cannot_be_trusted_blocks_its_cases(project):
    wrong = {
        "{command: ['true'], inputs: [../app/*.js, ../app/scr/**]}": "input `../app/scr/**` matches no file",
        "{command: [no-such-tool], inputs: ../app}": "cannot run no-such-tool",
        "{command: [sleep, 60], inputs: ../app, within: 100ms}": "`sleep 60` did not finish within 100ms",
        "{command: [ls, '${{ workspace }}'], inputs: ../app}": "workspace",
    }
    for number, build in enumerate(wrong):
        project.write(
            f"plans/{number}.yaml", f"app: {{stdio: [cat], build: {build}}}\ncases:\n{case_text(f'c{number}')}"
        )
    for name in ("true", "ls"):
        app = f"{{electron: ../app, build: {{command: ['{name}'], inputs: ../app}}}}"
        project.write(f"plans/{name}.yaml", f"app: {app}\ncases:\n{case_text(f'by-{name}')}")
    result = project.run()

    assert set(result.verdicts.values()) == {"blocked"}, result
    for number, says in enumerate(wrong.values()):
        assert says in result.case(f"c{number}")["reason"]
    assert "`true` builds this same app" in result.case("by-ls")["reason"]


@pytest.mark.slow(seconds=4)
def test_an_interrupted_build_is_ended_and_counts_as_none(built):
    more = built.write("more.sh", "touch ../began; sleep 60")
    run = subprocess.Popen([*E2E, "run"], cwd=built.root, env=built.env, stdout=subprocess.DEVNULL)
    while run.poll() is None and not (built.root / "began").exists():
        time.sleep(0.02)
    run.send_signal(signal.SIGINT)
    assert run.wait(20) == 130
    built.assert_nothing_left()
    more.unlink()
    assert built.run().status == 0 and len(builds(built)) == 2


def patch(file, old, new):
    return f"--- a/{file}\n+++ b/{file}\n@@ -1 +1 @@\n-{old}\n+{new}\n"


@pytest.mark.slow(seconds=8)
def test_a_fault_is_built_into_a_copy(project):
    main = (
        "const e = require('electron'); e.app.whenReady().then(() => new e.BrowserWindow().loadFile('out/page.html'))"
    )
    page = "<p data-testid=word>first</p>"
    files = {"src/main.js": main, "src/page.html": page, "unused.js": "a", "package.json": '{"main": "out/main.js"}'}
    for name, text in files.items():
        project.write(f"built/{name}", text + "\n")
    project.write("e2e.yaml", CONFIG.replace("*.{js,css}", "**").replace("secrets: [TOKEN]", ""))
    project.write("build.sh", "! grep -q broken src/page.html && mkdir -p out && cp src/* out/")
    project.write(
        "plans/plan.yaml", "app: app\ncases:\n" + case_text("a", "", "{text: word, equals: first, within: 1s}")
    )
    faults = {
        "caught": patch("src/page.html", page, page.replace("first", "second")),
        "survived": patch("src/page.html", page, page + "<hr>"),
        "unbuildable": patch("src/page.html", page, "broken"),
        "unused": patch("unused.js", "a", "b"),
    }
    for name, text in faults.items():
        project.write(f"faults/{name}.patch", text)
    proved = project.e2e("prove", "--faults", "faults", "--only-faults", "--json", "--workers", 1)

    caught, survived, unbuildable, unused = json.loads(proved.stdout)["faults"]
    assert (caught["outcome"], survived["outcome"]) == ("caught", "survived"), proved
    assert unbuildable["outcome"] == "blocked" and "the build with unbuildable.patch failed" in unbuildable["reason"]
    assert unused["outcome"] == "blocked" and "changed nothing that the build writes" in unused["reason"]
    assert (project.root / "built/out/page.html").read_text() == page + "\n"
