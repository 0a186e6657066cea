"""The plans for apps that were written elsewhere pass, and so do real time-outs."""

import pytest
from harness import REPOSITORY


def assert_all_passed(result, count):
    assert list(result.verdicts.values()) == ["passed"] * count, result
    assert result.status == 0, result


@pytest.mark.parametrize(
    ("segment", "count"),
    [
        ("react-devtools", 2),
        ("svg-edit", 1),
        ("documents", 1),
        pytest.param("game-in-a-frame", 1, marks=pytest.mark.long),
    ],
)
@pytest.mark.slow(seconds=15)
def test_segment_passes(project, segment, count):
    assert_all_passed(project.run("--segment", segment, cwd=REPOSITORY), count)


@pytest.mark.long
def test_time_outs_hold_at_their_real_lengths(project):
    lengths = ("--var", "url_timeout_ms=5000", "--var", "form_timeout_ms=30000")
    cases = ("--case", "form-expires", "--case", "link-expires-and-others-wait")
    result = project.run("--segment", "permission-modes", *cases, *lengths, "--workers", 2, cwd=REPOSITORY)

    assert_all_passed(result, 2)
    # Lower bounds only: the variables did reach the app, and no clock was faked.
    assert result.case("form-expires")["seconds"] >= 30
    assert result.case("link-expires-and-others-wait")["seconds"] >= 5
