"""The file reports, made from one run that has every kind of outcome."""

import json
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import xmlschema
from harness import Project
from markdown_it import MarkdownIt
from PIL import Image, ImageColor

from e2eplan.evidence.records import CaseResult, Run
from e2eplan.report.html import write_html
from e2eplan.report.terminal import case_line, summary_line

HERE = Path(__file__).parent
TOKEN = "tok-5ecret-91"


@pytest.fixture(scope="module")
def subject(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("subject") / "project")
    plans = ["subject.yaml", "host.yaml", "terminal.yaml", "broken.yaml"]
    for name in plans:
        shutil.copy(HERE / name, project.root)
    Image.new("RGB", (40, 20), "red").save(project.root / "add.png")
    project.write("spec.md", "# R-1 Text\n- R-1-AC1 One\n- R-1-AC2 Two\n# R-2 <script>boo()</script>\n# R-10 Ten")
    settings = {"plans": plans, "requirements": "spec.md", "vars": {"python": sys.executable}}
    project.write("e2e.yaml", json.dumps(settings))
    summary = project.root.parent / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(summary.parent)}
    result = project.run("--retries", 1, env=github | {"REPORT_TOKEN": TOKEN})
    verdicts = "failed failed passed passed known flaky todo skipped manual blocked failed passed failed"
    assert list(result.verdicts.values()) == verdicts.split(), result
    result.summary = summary.read_text()
    project.assert_nothing_left()
    project.sandboxes.rmdir()
    return result


def valid_junit(folder):
    xmlschema.validate(folder / "junit.xml", HERE / "junit.xsd")
    return ElementTree.parse(folder / "junit.xml").getroot()


def test_junit_is_valid_and_keeps_text_as_text(subject):
    root = valid_junit(subject.evidence)
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("13", "4", "1")
    assert [each.get("message").split(":")[0] for each in root.iter("skipped")] == [
        "known",
        "todo",
        "skipped",
        "manual",
    ]
    failure = root.find(".//testcase[@name='shows-text']/failure").text
    assert "<script>boo()</script> <img src=x onerror=boo()> ]]>" in failure and "R-1-AC2" in failure
    assert "Try 1 failed" in root.find(".//testcase[@name='fails-once']/system-out").text


def test_junit_names_the_place_and_attaches_the_failure(subject):
    case = valid_junit(subject.evidence).find(".//testcase[@name='shows-text']")
    line = (HERE / "subject.yaml").read_text().split("id: shows-text")[0].count("\n") + 1
    assert (case.get("file"), case.get("line")) == ("subject.yaml", str(line))
    attached = re.findall(r"^\[\[ATTACHMENT\|(.*)]]$", case.find("system-out").text, re.MULTILINE)
    assert attached == [str(subject.folder("shows-text") / name) for name in ("screenshots/failure.png", "trace.zip")]


def test_each_picture_is_of_its_claims_moment_and_window(subject):
    def colour(entry):
        if "absent" in entry:
            return entry["absent"]
        image = Image.open(subject.folder("tells-its-story") / entry["file"]).convert("RGB")
        return tuple(255 * round(part / 255) for part in image.getpixel((image.width - 20, image.height - 20)))

    entries = sorted(subject.journal("tells-its-story", "pictures.jsonl"), key=lambda entry: entry["claim"])
    names = ["red", "blue", "blue", "lime", "yellow", "yellow"]
    wanted = [ImageColor.getrgb(name) for name in names]
    # On a busy machine a picture may be given up, but it is never another one.
    taken = [pair for pair in zip(map(colour, entries), wanted, strict=True) if "in time" not in pair[0]]
    assert len(taken) >= 3 and all(seen == expected for seen, expected in taken), taken


def test_no_secret_and_no_step_is_in_the_wrong_file(subject):
    files = [path for path in subject.evidence.rglob("*") if path.is_file()]
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]
    assert "Click the button" in (subject.folder("tells-its-story") / "outline.json").read_text()
    assert "Click the button" not in (subject.evidence / "run.json").read_text()


def test_junit_is_valid_whatever_the_characters(project):
    text = "".join(map(chr, range(256))) + "\ud800\ufffe\uffff"
    failure = {"message": text, "details": [text], "log_tail": [text], "compared": True, "actual": float("nan")}
    cases = [
        {"segment": text, "id": text, "verdict": verdict, "reason": text, "folder": text, "failure": failure}
        for verdict in ("failed", "blocked", "known")
    ]
    project.write("odd/run.json", json.dumps({"format": 1, "status": "finished", "cases": cases}))
    assert project.e2e("report", "odd").status == 0
    assert valid_junit(project.root / "odd").find(".//error").get("message").startswith(r"\x00\x01")


def test_an_unfinished_run_is_not_green_in_junit(project):
    cases = [{"segment": "a", "id": "b", "verdict": "passed"}]
    project.write("cut/run.json", json.dumps({"format": 1, "status": "running", "cases": cases}))
    project.e2e("report", "cut")
    assert valid_junit(project.root / "cut").get("errors") == "1"


def test_github_gets_one_annotation_a_case_at_the_failing_line(subject):
    obeyed = re.sub(r"^::stop-commands::(\w+)$.*?^::\1::$", "", subject.stdout, flags=re.DOTALL | re.MULTILINE)
    commands = [line.strip() for line in obeyed.splitlines() if line.strip().startswith("::")]
    assert [command.split(" ")[0] for command in commands] == ["::error", "::error", "::warning", *["::error"] * 3]
    line = (HERE / "subject.yaml").read_text().split("equals: calm")[0].count("\n") + 1
    assert commands[0].startswith(f"::error file=project/subject.yaml,line={line},")
    assert "Look at [bold]100%[/bold], then:\n::warning::forged" in unquote(commands[0])


def test_the_job_summary_keeps_text_as_text(subject):
    page = MarkdownIt("commonmark").enable("table").render(subject.summary)
    assert "3 passed, 4 failed" in page and "&lt;script&gt;boo()&lt;/script&gt;" in page
    assert not any(markup in page for markup in ("<script", "<img", "<i>"))


def flooded_run(subject, folder):
    case = subject.case("shows-text")
    shutil.copytree(subject.folder("shows-text"), folder / "last")
    entry = json.dumps({"time": case["started"], "summary": "again"})
    (folder / "last/console.jsonl").write_text(f"{entry}\n" * 20_000)
    cases = [{**case, "id": f"case-{n}", "attempts": [], "folder": "last" * (n == 999)} for n in range(1000)]
    (folder / "run.json").write_text(json.dumps({**subject.run, "cases": cases}))
    return folder


def test_the_page_in_a_browser(subject, project, tmp_path):
    moved = tmp_path / "moved 报告 #1"
    shutil.unpack_archive(shutil.make_archive(tmp_path / "evidence", "zip", subject.evidence), moved)
    big = flooded_run(subject, tmp_path / "big")
    assert project.e2e("report", big).status == 0
    released = HERE.parent / "released/format-1/runs"
    merged, cut = tmp_path / "merged", shutil.copytree(released / "whole", tmp_path / "cut")
    project.e2e("merge", released / "shard-1", released / "shard-2", "--out", merged)
    whole = json.loads((cut / "run.json").read_text())
    (cut / "run.json").write_text(json.dumps({**whole, "status": "running", "cases": whole["cases"][:1]}))
    project.e2e("report", cut)
    folders = {"report": moved, "big_report": big, "merged": merged, "unfinished": cut}
    flags = [f"--var={name}={(folder / 'report.html').as_uri()}" for name, folder in folders.items()]
    project.check_plan(shutil.copy(HERE / "report_page.yaml", project.root), *flags, "--no-trace", "--no-pictures")


def test_report_writes_the_same_files_again(subject, project):
    copy = shutil.copytree(subject.evidence, project.root / "evidence/latest")
    junit = copy / "junit.xml"  # its attachments move with it
    junit.write_bytes(junit.read_bytes().replace(bytes(subject.evidence), b"evidence/latest"))
    reports = [copy / "report.html", copy / "junit.xml", *copy.rglob("timeline.js")]
    before = [path.read_bytes() for path in reports]
    for path in reports:
        path.unlink()
    browser = project.write("browser", f'#!/bin/sh\necho "$1" > {project.root}/opened')
    browser.chmod(0o755)
    assert project.e2e("report", "--open", env={"BROWSER": str(browser)}).status == 0
    assert [path.read_bytes() for path in reports] == before
    assert (project.root / "opened").read_text().strip() == reports[0].as_uri()


def test_report_stays_inside_the_evidence(project):
    cases = [{"segment": "a", "id": "b", "verdict": "passed", "folder": "../app"}]
    project.write("odd/run.json", json.dumps({"format": 1, "status": "finished", "cases": cases}))
    assert project.e2e("report", "odd").status == 0
    assert not (project.root / "app/timeline.js").exists()
    result = project.e2e("report", "app")
    assert result.status == 2 and "no evidence in app" in result.output


@pytest.mark.parametrize(("seconds", "took"), [(0.42, "0.4s"), (59.94, "59.9s"), (59.96, "1m 0s"), (754, "12m 34s")])
def test_the_page_and_the_terminal_say_the_same(tmp_path, seconds, took):
    case = CaseResult(segment="notes", id="saves", verdict="passed", seconds=seconds, repeat=2)
    write_html(run := Run(status="finished", seconds=seconds, repeat=2, cases=[case]), tmp_path)
    given = json.loads(re.search(r'"given"[^>]*>([^<]*)', (tmp_path / "report.html").read_text(encoding="utf-8"))[1])
    assert given["timed_tally"] == summary_line(run).plain == f"1 passed in {took}"
    assert case_line(case).plain == "passed  notes / {name}  {took}".format(**given["cases"][0])
