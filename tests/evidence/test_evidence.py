import base64
import json
import re
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest
from harness import E2E, TESTS, case_text, one_case

SECRET = 'tok/5e"cre7 é-0451'
BEARER = "eyJhbGciOi9876543210"
FAILING = """\
app: {electron: ../app}
cases:
  - id: counts
    what: Adding counts.
    why: It is what the button is for.
    how:
      - click: add
      - screenshot: added
    oracle:
      - that: The count is two.
        requirements: [REQ-1-AC2]
        hint: the handler of the button
        expect:
          - state: window.model
            equals: {count: 2}
            within: 300ms
"""


def everything_in(folder):
    for file in filter(Path.is_file, folder.rglob("*")):
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                yield from ((f"{file.name}/{name}", archive.read(name)) for name in archive.namelist())
        else:
            yield file.name, file.read_bytes()


def test_a_failure_explains_itself_and_leaves_its_evidence(project):
    project.write("plans/counter.yaml", FAILING)
    result = project.e2e("run")
    said = re.sub(r"rest for \S+", "rest for …", result.stdout[result.stdout.index("FAILED") :])
    assert said.splitlines()[:13] == [
        "FAILED counter / counts    REQ-1-AC2",
        "  The count is two.",
        "",
        "  plans/counter.yaml:15:13",
        "  15 │             equals: {count: 2}",
        "     │             ^^^^^^ did not hold within 300ms",
        "  count   expected 2, got 1",
        "  the app had been at rest for …",
        "",
        "  Check first  the handler of the button",
        "  Evidence     evidence/latest/counter/counts/",
        "  Run again    e2e run --segment counter --case counts",
        "",
    ]
    latest = project.root / "evidence/latest"
    assert {"run.json", "junit.xml", "report.html"} <= {path.name for path in latest.iterdir()}
    folder = latest / "counter/counts"
    names = "result.json steps.jsonl app.log console.jsonl network.jsonl ui.aria.yaml trace.zip screenshots/added.png"
    assert [name for name in names.split() if not (folder / name).is_file()] == []
    assert 'button "Add"' in (folder / "ui.aria.yaml").read_text()
    failure = json.loads((folder / "result.json").read_text())["failure"]
    assert (failure["expected"], failure["actual"]) == ({"count": 2}, {"count": 1})


def test_secrets_and_authorization_headers_reach_no_evidence(project):
    call = "fetch('${{ fixtures.api.url }}/?t=' + encodeURIComponent(byId('note').value), {headers: {Authorization: 'Bearer ' + atob('%s')}, method: 'POST', body: JSON.stringify([btoa(unescape(encodeURIComponent(byId('note').value)))])}).then((r) => r.status)"  # noqa: E501
    how = f"""{{fill: note, with: "${{{{ secrets.TOKEN }}}}"}}, {{click: log}}, {{eval: "{call}", equals: 200}}"""
    head = "app: {electron: ../app}\nsecrets: [TOKEN]\nfixtures: {api: {http: {routes: {POST /: {body: x}}}}}\n"
    plan = head + one_case(how % base64.b64encode(BEARER.encode()).decode(), "{text: status, equals: calm, within: 1s}")
    result = project.run_plan(plan, env={"TOKEN": SECRET})
    assert 'expected "calm", got "[redacted]"' in result.output
    spellings = ["cre7", quote(SECRET, safe=""), base64.b64encode(SECRET.encode()).decode()[:20], BEARER]
    files = dict(everything_in(result.evidence)) | {"terminal": result.output.encode()}
    assert any(name.startswith("trace.zip/") for name in files)
    assert [(name, text) for name, data in files.items() for text in spellings if text.encode() in data] == []


@pytest.mark.fast
def test_an_unset_secret_blocks(project):
    result = project.run_plan(
        "secrets: [TOKEN]\n" + one_case('{write: a, with: "${{ secrets.TOKEN }}"}', "{file: a, exists: true}")
    )
    assert (result.status, result.case("a")["reason"]) == (3, "the secret TOKEN is not set; export it")


def test_only_our_own_folders_are_overwritten_or_pruned(project):
    project.write("e2e.yaml", "keep_runs: 2")
    project.write("plans/a.yaml", "cases:\n" + case_text("../A") + case_text("..:a"))
    theirs = project.write("evidence/20000101-000000/notes.txt", "mine")
    refused = project.e2e("run", "--evidence", theirs.parent)
    assert (refused.status, "did not write" in refused.output) == (2, True)
    renamed = [project.write(f"evidence/20000101-000001{end}/.e2e-evidence", "") for end in ("-keep", ".bug", "-1234")]
    for _ in range(3):
        assert project.e2e("run").status == 0
    assert theirs.read_text() == "mine"
    assert all(mark.exists() for mark in renamed)
    assert len(list(project.root.glob("evidence/2*/run.json"))) == 2
    assert len(list(project.root.glob("evidence/latest/a/*/result.json"))) == 2
    assert project.e2e("run", "--evidence", "out").status == project.e2e("run", "--evidence", "out").status == 0


def test_golden_files_are_written_only_by_update_and_hold_no_paths(project):
    plan = one_case("", "{expr: \"{'at': workspace, 'n': vars.n}\", golden: g/a.yaml, within: 100ms}")
    project.write("plans/plan.yaml", "vars: {n: 1}\n" + plan)
    assert "run with --update" in project.run().case("a")["reason"]
    assert project.run("--update").case("a")["notes"] == ["wrote plans/g/a.yaml"]
    assert (project.root / "plans/g/a.yaml").read_text() == "at: '{{workspace}}'\nn: 1\n"
    assert project.run().status == 0
    assert "n   expected 1, got 2" in project.run("--var", "n=2").output


def test_pixels_are_compared_with_masks_and_a_diff_image(project):
    paint = (
        "{eval: \"byId('swatch').style.borderLeft = '9px solid red'; byId('swatch').style.boxSizing = 'border-box'\"}"
    )
    same = "{pixels: swatch, mask: [clock], golden: swatch.png, within: 500ms%s}"
    head = f"app: {{electron: {TESTS / 'samples/habits'}}}\nsession: shared\ncases:\n"
    assert project.run_plan(head + case_text("same", "", same % ""), "--update").status == 0
    cases = (
        case_text("same", "", same % "")
        + case_text("near", paint, same % ", tolerance: 0.5")
        + case_text("off", "", same % "")
    )
    result = project.run_plan(head + cases)
    assert result.verdicts == {"same": "passed", "near": "passed", "off": "failed"}
    assert "pixels differ" in result.case("off")["reason"]
    assert (result.folder("off") / result.case("off")["failure"]["images"]["diff"]).stat().st_size > 0


def test_pause_keeps_the_session_up_until_enter_and_keep_keeps_the_sandbox(project):
    project.write(
        "plans/plan.yaml",
        "teardown: [{write: torn, with: x}]\n"
        + one_case("{write: made, with: x}", "{file: made, equals: y, within: 0ms}"),
    )
    options = {
        "cwd": project.root,
        "env": project.env,
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "text": True,
    }
    with subprocess.Popen([*E2E, "run", "--pause", "--keep"], **options) as run:
        assert any("Press Enter" in line for line in run.stdout)
        (made,) = project.sandboxes.glob("*/workspace/made")
        assert not made.with_name("torn").exists()
        rest, _ = run.communicate("\n")
    assert (run.returncode, made.with_name("torn").exists()) == (1, True)
    assert f"the sandbox is kept at {made.parent.parent}" in rest
    subprocess.run(["rm", "-r", made.parent.parent], check=True)


def test_the_shell_completes_segments_and_cases(project):
    project.write("plans/cart.yaml", "cases:\n" + case_text("add"))
    project.write("plans/pay.yaml", "cases:\n" + case_text("accept"))
    for words, offered in {"e2e run --segment c": "cart", "e2e run --segment pay --case a": "accept"}.items():
        env = {"_E2E_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        assert project.e2e(env=env).stdout.split() == [f"plain,{offered}"]


def test_doctor_names_what_is_missing(project):
    project.write("plans/a.yaml", FAILING)
    assert project.e2e("doctor").status == 0
    result = project.e2e("doctor", env={"E2E_ELECTRON": ""})
    assert (result.status, "npm install --save-dev electron" in result.output) == (3, True)
    assert "npm install" in project.run(env={"E2E_ELECTRON": ""}).case("counts")["reason"]


def test_an_app_that_is_not_built_blocks(project):
    project.write("app/package.json", '{"main": "dist/main.js"}')
    result = project.run_plan(FAILING)
    assert (result.status, "dist/main.js; build it first" in result.output) == (3, True), result
