"""Tells what a run wrote from what the user saved during it, so that watching neither loops nor loses a save.

No system says who wrote a file. But a run writes the same files each time, and seldom writes code.
"""

import re
from collections import Counter
from collections.abc import Container
from pathlib import Path

_CODE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|html|s?css|less|py|sh|rs|go)", re.IGNORECASE)
# In how many runs a file must change before it is taken for their own output.
_RUNS_FOR_DATA, _RUNS_FOR_CODE, _RUNS_FOR_EDITED = 2, 4, 25


def is_code(path: Path) -> bool:
    return bool(_CODE.fullmatch(path.suffix))


class OwnWrites:
    def __init__(self) -> None:
        self._runs: Counter[Path] = Counter()
        self._edited: set[Path] = set()
        self._born: set[Path] = set()  # during a run

    def saved_while_idle(self, paths: set[Path]) -> None:
        for path in paths:
            self._born.discard(path)
            if not self._is_own(path):
                self._edited.add(path)
                del self._runs[path]

    def after_run(self, changed: set[Path], new: Container[Path]) -> set[Path]:
        """Those of the files that changed during a run that are its own."""
        self._born |= {path for path in changed if path in new and path not in self._edited}
        self._runs.update({self._counted_as(path) for path in changed})
        return set(filter(self._is_own, changed))

    def _counted_as(self, path: Path) -> Path:
        """A run may give its files new names each time."""
        return path.with_name(f"*{path.suffix}") if path in self._born else path

    def _is_own(self, path: Path) -> bool:
        if path in self._born and not is_code(path):
            return True
        needed = _RUNS_FOR_EDITED if path in self._edited else _RUNS_FOR_CODE if is_code(path) else _RUNS_FOR_DATA
        return self._runs[self._counted_as(path)] >= needed
