"""No picture shows a secret, and each keeps the rest. In the app only a secret is magenta."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from harness import TESTS, case_text
from PIL import Image

HERE = Path(__file__).parent
KEY = "sk-test-9fQ2mZx7"
HEAD = f"app: {{electron: '{TESTS / 'samples/shower'}'}}\nsecrets: [KEY]\nsession: shared\ncases:\n"
MAGENTA, GREEN, CYAN, RED = (1, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0)


def pixels(file, colour):
    counts = Image.open(file).convert("RGB").point(lambda part: part // 128).getcolors()
    return sum(count for count, its in counts if its == colour)


def pictures_in(folder):
    return sorted(folder.rglob("*.[pj][np]g"))


@pytest.mark.slow(seconds=15)
def test_each_picture_has_the_secret_painted_over_and_keeps_the_rest(project):
    shutil.copytree(TESTS / "samples/shower", project.root / "shower")
    result = project.check_plan(shutil.copy(HERE / "pictures.yaml", project.root), "--video", env={"KEY": KEY})

    pictures = pictures_in(result.evidence)
    assert {picture.parent.name for picture in pictures} == {"screenshots", "claims", "film"}
    assert [picture for picture in pictures if pixels(picture, MAGENTA)] == []
    still, moving = (result.folder(case) / "screenshots" for case in ("passed-still", "failed-moving"))
    whole = [still / f"{name}.png" for name in ("spread", "frame", "tall", "shadow", "scrolled")]
    whole += [moving / f"{name}.png" for name in ("scrolling", "sliding", "blinking", "failure")]
    assert [picture for picture in whole if pixels(picture, GREEN) < 1500] == []
    assert pixels(still / "frame.png", CYAN) > 10_000, "a frame of another process keeps its background"

    with zipfile.ZipFile(result.folder("failed-moving") / "trace.zip") as trace:
        assert not [name for name in trace.namelist() if name.endswith((".png", ".jpeg", ".webp"))]
        events = map(json.loads, trace.read("trace.trace").splitlines())
    snapshots = json.dumps([event["snapshot"]["html"] for event in events if event["type"] == "frame-snapshot"])
    assert set(re.findall(r'\["B", \{\}, "(.*?)"\]', snapshots)) == {"[redacted]"}
    aria = (result.folder("failed-moving") / "ui.aria.yaml").read_text()
    assert set(re.findall(r"textbox: (.*)", aria)) == {"[redacted]"}


@pytest.mark.slow(seconds=15)
def test_a_golden_picture_and_its_differences_show_no_secret(project):
    typed, golden = '{fill: key, with: "${{ secrets.KEY }}"}', "{pixels: null, golden: %s.png, within: 2s}"
    drawn = """{eval: "show('canvas', 'hello')"}"""
    cases = case_text("untold", drawn, golden % "canvas") + case_text("typed", typed, golden % "typed")
    result = project.run_plan(HEAD + cases, "--update", env={"KEY": KEY})
    assert result.status == 0, result
    plans = project.root / "plans"
    assert pixels(plans / "canvas.png", MAGENTA) > 100, "until a secret is typed, a canvas is left alone"
    assert (pixels(plans / "typed.png", MAGENTA), pixels(plans / "typed.png", GREEN)) == (0, 1600)
    assert "a canvas is painted over and not compared" in result.case("typed")["warnings"][0]

    cases = case_text("same", f"{drawn}, {typed}", golden % "typed") + case_text("shown", "", golden % "canvas")
    result = project.run_plan(HEAD + cases, env={"KEY": KEY})
    assert result.verdicts == {"same": "passed", "shown": "failed"}, result
    images = result.case("shown")["failure"]["images"]
    assert {"expected", "actual", "diff"} <= images.keys()
    assert [picture for picture in pictures_in(result.folder("shown")) if pixels(picture, MAGENTA)] == []
    assert pixels(result.folder("shown") / images["diff"], RED) == 0, "the difference would spell it"

    result = project.run_plan(
        HEAD + case_text("a", typed, "{pixels: key, golden: a.png, within: 3s}"), "--update", env={"KEY": KEY}
    )
    assert "painted over, so nothing would be compared" in result.output
    assert not (plans / "a.png").exists()


@pytest.mark.slow(seconds=5)
def test_a_frame_that_is_frozen_is_painted_over_whole(project):
    body = (
        "<body style='color: #f0f; background: #0ff'>${{ secrets.KEY }}<script>onmessage = () => { for (;;); }</script>"
    )
    route = {"GET /": {"headers": {"content-type": "text/html"}, "body": body}}
    how = """{eval: "show('foreign', '', '${{ fixtures.other.url }}/')"}, {screenshot: alive},
      {eval: "frames[0].postMessage(1, '*')"}, {screenshot: frozen}, {eval: "stage.replaceChildren()"}"""
    plan = f"fixtures: {json.dumps({'other': {'http': {'routes': route}}})}\n{HEAD}{case_text('a', how)}"
    result = project.run_plan(plan, "--no-trace", env={"KEY": KEY})
    alive, frozen = (result.folder("a") / f"screenshots/{name}.png" for name in ("alive", "frozen"))
    assert pixels(alive, CYAN) > 10_000
    assert [pixels(frozen, colour) for colour in (MAGENTA, CYAN, GREEN)] == [0, 0, 1600]
