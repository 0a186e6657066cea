"""For `--watch`: the cases that a save reaches, as far as earlier coverage tells. It only orders them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from e2eplan.app_code.edits import Unconfined, changed_functions, parsed_as_edited
from e2eplan.app_code.model import FILE, Code, read_code
from e2eplan.app_code.own_files import read_text
from e2eplan.base.errors import UsageError
from e2eplan.plan.discovery import real


class ReachFirst:
    """Functions are known by their names, which outlast the edits that move their lines."""

    def __init__(self, root: Path, evidence: Path | None) -> None:
        """It begins with `evidence`, or else with the project's newest that has code coverage."""
        self._root = root
        self._ran: dict[str, set[tuple[Path, str | None]]] = {}  # by case; None stands for loading the file
        self._texts: dict[Path, str] = {}
        newest = max(root.glob(f"evidence/[0-9]*/{FILE}"), default=None)
        with suppress(UsageError):
            self.learn(read_code(folder) if (folder := evidence or (newest and newest.parent)) else None)

    def learn(self, code: Code | None) -> None:
        if code is None:
            return
        paths = {file: real(self._root / file) for file in code.files}
        for key, reach in code.cases.items():
            functions = filter(None, map(code.functions.get, reach.functions))
            loaded = (file for script in filter(None, map(code.scripts.get, reach.scripts)) for file in script.sources)
            named = [*((it.file, it.name) for it in functions), *((file, None) for file in loaded)]
            self._ran[key] = {(paths[file], name) for file, name in named if file in paths}
        for path in paths.values() - self._texts.keys():
            with suppress(OSError):
                self._texts[path] = read_text(path)

    def cases(self, saved: Iterable[Path]) -> set[str]:
        """Their keys."""
        changed = {(path, name) for path in saved if path in self._texts for name in self._changed_in(path)}
        return {key for key, ran in self._ran.items() if not ran.isdisjoint(changed)}

    def _changed_in(self, path: Path) -> list[str | None]:
        old = parsed_as_edited(self._texts[path], path.name)
        try:
            self._texts[path] = read_text(path)
            return list(map(old.name, changed_functions(old, parsed_as_edited(self._texts[path], path.name))))
        except (Unconfined, OSError):
            return [None]
