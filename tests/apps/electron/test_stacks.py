"""The stack of an app's error shows the app's own frames, and none of our hooks'."""

from harness import TESTS, case_text

from e2eplan.apps.core.scripts import FOLDER


def test_a_timer_on_the_clock_throws_without_our_frames(project):
    throw = "{eval: \"void setTimeout(function late() { throw new Error('too late'); }, 60000)\", process: main}"
    app = f"app: {{electron: {TESTS / 'samples/timers'}, clock: '2030-01-01T00:00:00Z'}}"
    result = project.run_plan(f"{app}\ncases:\n{case_text('a', f'{throw}, {{advance: 2m}}')}")
    failure = str(result.case("a")["failure"])
    assert "too late" in failure and ".late" in failure, result
    assert str(FOLDER) not in failure
