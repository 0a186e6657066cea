"""Whether a source map still fits its script, to which something may have been added after the build."""

import re
from collections.abc import Iterator

within_a_word = re.compile(r"(?<=[\w$])[\w$]").match
_RUN, _SHARE = 100, 0.2  # tools misplace the odd mapping, and a shift may begin anywhere


def check_fit(misplaced: bytearray) -> None:
    """For each mapping in turn, whether it lies past the end of its line or within a word. Raises ValueError."""
    if any(sum(run) > max(1, _SHARE * len(run)) for run in _runs(misplaced)):
        raise ValueError("it does not fit the script, which may have been changed after the map was made")


def _runs(misplaced: bytearray) -> Iterator[bytearray]:
    yield misplaced[-_RUN:]
    for start in range(0, len(misplaced) - _RUN, _RUN // 2):
        yield misplaced[start : start + _RUN]
