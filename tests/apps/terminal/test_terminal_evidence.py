"""What is kept of a terminal, and what reaches the user's own."""

import json

import pytest
from harness import case_text, one_case
from PIL import Image

from e2eplan.apps.terminal.emulator import Emulator
from e2eplan.apps.terminal.grid import text_of
from e2eplan.evidence.redact import Redactor

pytestmark = pytest.mark.fast

APP = "app: {terminal: [python3, '${{ plan_dir }}/../tools/terminal_app.py'], size: [24, 6]}\n"
SECRET = "qzx-7Hk2Lm9Pw4Rt6Vb8Nc3Jd5"


def played(cast):
    header, *events = map(json.loads, cast.read_text().splitlines())
    emulator = Emulator((header["width"], header["height"]), print, print)
    for _, _, data in events:
        emulator.feed(data.encode())
        yield text_of(emulator.grid.rows())


def test_a_failure_shows_the_screen_and_keeps_a_cast_with_no_secret_or_raw_output(project):
    typed = r'{type: , with: "my key ${{ secrets.KEY }}\n"}, {screen: , contains: Jd5}'
    how = typed + r', {type: , with: "flood\n"}, {screen: , contains: line 19}, ' + typed
    how += r', {type: , with: "meddle\n"}, {screen: , contains: meddled}'
    plan = APP + "secrets: [KEY]\n" + one_case(how, "{screen: , equals: never, within: 100ms}")
    result = project.run_plan(plan, env={"KEY": SECRET})
    folder = result.folder("a")

    assert "│ my key *****************\n  │ *********\n  │ meddle\n  │ meddled" in result.output
    assert "\x1b" not in result.output
    screens = list(played(folder / "terminal.cast"))
    assert screens[0] == "ready" and screens[-1] + "\n" == (folder / "screen.txt").read_text()
    assert "line 3\n" in (folder / "app.log").read_text()
    assert Image.open(folder / result.case("a")["failure"]["images"]["screen"]).getextrema() != ((0, 0),) * 3
    files = [path for path in result.evidence.rglob("*") if path.is_file() and path.suffix != ".png"]
    for text in [result.output, *screens, *(path.read_text() for path in files)]:
        assert "]52;" not in text
        assert not [part for start in range(len(SECRET) - 5) if (part := SECRET[start : start + 6]) in text]
    project.assert_nothing_left()


def test_wrapped_text_is_found_by_a_negative_and_a_secret_is_hidden_in_each_piece(project):
    paged = r'{type: , with: "page\n"}, {screen: , contains: "3 "}'
    typed = r'{type: , with: "a line that is long went wrong\n"}, {screen: , contains: rong}'
    flooded = typed + r', {type: , with: "flood\n"}, {screen: , contains: line 19}'
    cases = [
        case_text("quoted", paged, "{screen: , equals: never, within: 50ms}"),
        case_text("paged", paged, "{screen: , not: {contains: '${{ secrets.KEY }}'}}"),
        case_text("screen", typed, "{screen: , not: {contains: went wrong}, within: 50ms}"),
        case_text("log", flooded, "{log: , not: {matches: 'went w.ong'}, within: 50ms}"),
        case_text("apart", flooded, "{log: , not: {contains: 18line, matches: 'ready.*line'}}"),
    ]
    plan = APP + "secrets: [KEY]\npass_env: [KEY]\ncases:\n" + "".join(cases)
    result = project.run_plan(plan, env={"KEY": SECRET})

    assert (
        "1 the key is ***|other\n 2 **************|other\n 3 *********  "
        in (result.folder("quoted") / "screen.txt").read_text()
    )
    assert "rows are read as one line" in result.case("paged")["failure"]["details"][0]
    assert [result.case(name)["verdict"] for name in ("screen", "log", "apart")] == ["failed", "failed", "passed"]
    assert all("expected" in result.case(name)["failure"]["details"][0] for name in ("screen", "log"))
    assert not result.case("apart")["warnings"]
    files = [path for path in result.evidence.rglob("*") if path.is_file() and path.suffix != ".png"]
    for text in [result.output, *(path.read_text() for path in files)]:
        assert not [part for start in range(len(SECRET) - 5) if (part := SECRET[start : start + 6]) in text]


@pytest.mark.parametrize("secret", [SECRET, "hunter22"])
def test_a_secret_is_hidden_wherever_its_row_breaks(secret):
    for cut in range(1, len(secret)):
        screen = f"# {secret[:cut]}|A\n# {secret[cut:]}|B"
        places = Redactor([secret]).on_screen(screen)
        assert "".join(it for at, it in enumerate(screen) if at not in places) == "# |A\n# |B"


def test_a_word_on_the_screen_that_a_secret_holds_is_not_redacted_elsewhere():
    redactor = Redactor(["my-password-71"])
    redactor.on_screen("Your password:")
    assert redactor.text("password") == "password"


def test_each_case_of_a_shared_session_has_a_cast_of_its_own(project):
    second = one_case(r'{type: , with: "flash\n"}', "{screen: , contains: calm}").replace("id: a", "id: b")
    cases = one_case("", "{screen: , equals: ready}") + second.removeprefix("cases:\n")
    result = project.run_plan(APP + "session: shared\n" + cases)
    assert result.status == 0, result
    assert list(played(result.folder("b") / "terminal.cast"))[-1] == "ready\nflash\ncalm"
