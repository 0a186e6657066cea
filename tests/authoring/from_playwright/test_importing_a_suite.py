"""`e2e import` on a real Playwright Test suite, with real Electron."""

import shutil
from base64 import b64encode

import pytest
import yaml
from harness import REPOSITORY, TESTS, Project

SECRET = {"NOTES_TOKEN": "s3cret-of-the-user"}
PLAYWRIGHT = REPOSITORY / "fixtures/third-party/node_modules"


def with_suite(project):
    shutil.copytree(TESTS / "samples/moved", project.root, dirs_exist_ok=True)
    (project.root / "node_modules").symlink_to(PLAYWRIGHT)
    return project


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    project = with_suite(Project(tmp_path_factory.mktemp("imported") / "project"))
    result = project.e2e("import", "tests", "--workers", 1, env=SECRET)
    project.assert_nothing_left()
    yield project, result
    shutil.rmtree(project.sandboxes)


def read(project, name):
    return yaml.safe_load((project.root / name).read_text())


@pytest.mark.slow(seconds=40)
def test_it_says_what_became_of_each_test(imported):
    _, result = imported
    said = result.output.partition("What became of each test")[2]
    for line in (
        "passed   tests/notes.spec.ts:5 stores notes → notes/stores-notes",
        "passed   tests/notes.spec.ts:18 computes with a text",
        "stricter than the test at notes.spec.ts:25",
        "Not converted, as it holds a part of a secret. notes.spec.ts:30",
        "Not converted, as no step listens for events. tests/notes.spec.ts:31",
        "todo     tests/notes.spec.ts:28 listens",
        "which no probe reads. tests/notes.spec.ts:34: expect(logged.filter(",
        "passed   tests/notes.spec.ts:44 keeps a note over a restart",
        "passed   tests/notes.spec.ts:51 clears when that is confirmed",
        "fails\n         it failed in Playwright: ",
        "is skipped\n         Playwright skipped it",
        "needs no app\n         it launches no Electron app",
        "4 of 7 tests pass here",
    ):
        assert line in said, result
    assert result.status == 1


@pytest.mark.slow
def test_the_plans_have_the_suites_structure_and_nothing_of_the_run(imported):
    project, _ = imported
    case = read(project, "plans/notes.yaml")["cases"][0]
    assert case["how"][0] == {
        "group": "Add two",
        "do": [
            {"use": "add-note", "with": {"text": "Tea ${{ '${{' }} 1 }}"}},
            {"use": "add-note", "with": {"text": "${{ secrets.NOTES_TOKEN }}"}},
        ],
    }
    probes = [probe for claim in case["oracle"] for probe in claim["expect"]]
    assert [probe.get("pick") for probe in probes[:2]] == ["notes[0]", "saved"]
    assert [{key: probe[key] for key in probe.keys() - {"count"}} for probe in probes if "count" in probe] == [
        {"gt": 0},
        {"equals": 3},  # as the loop goes by it
    ]
    assert case["why"] == "It comes from the Playwright test at tests/notes.spec.ts:5."
    assert read(project, "plans/notes-2.yaml")["session"] == "shared"
    written = "".join(path.read_text() for path in (project.root / "e2e.yaml", *project.root.glob("plans/*.yaml")))
    for text in (
        secret := SECRET["NOTES_TOKEN"],
        b64encode(secret.encode()).decode(),
        str(project.sandboxes),
        str(project.root),
    ):
        assert text not in written


@pytest.mark.slow
def test_each_case_catches_a_fault_that_its_test_would(imported):
    project, _ = imported
    page = project.root / "app/index.html"
    faulty = page.read_text().replace("'save', [...notes, field.value]", "'save', [field.value]")
    faulty = faulty.replace("<title>Moved", "<title>Mover").replace("<ul", "<p class=error hidden></p><ul")
    page.write_text(faulty.replace("show([]);", "show(notes);"))
    result = project.run("--patience", 0.6, env=SECRET)
    failed = {case["id"]: case["failure"]["actual"] for case in result.run["cases"] if case["verdict"] == "failed"}
    assert failed == {
        "stores-notes": "[redacted]",
        "computes-with-a-text": "Mover!",
        "listens": 1,
        "clears-when-that-is-confirmed": 1,
    }, result


@pytest.mark.fast
@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("import './missing';", "Cannot find module './missing'"),
        ("const = 1;", "bad.spec.ts:1"),
        ("import { test } from '@playwright/test'; test('a', () => {});", "it launches no Electron app"),
    ],
)
def test_a_suite_that_gives_no_plan_is_explained(project, text, says):
    with_suite(project).write("tests/bad.spec.ts", text)
    result = project.e2e("import", "tests/bad.spec.ts")
    assert (result.status, says in result.output) == (2, True), result
    assert not (project.root / "plans").exists()
    project.assert_nothing_left()


@pytest.mark.fast
def test_a_missing_playwright_is_explained(project):
    project.write("a.spec.ts", "")
    result = project.e2e("import", "a.spec.ts")
    assert result.status == 2
    assert "npm install --save-dev @playwright/test" in result.output
