"""The scripts that one session has loaded, what ran in them, and what could not be seen."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.app_code.analysis import Loaded, analyse, could_be_own
from e2eplan.app_code.model import CoverageGap, World, digest
from e2eplan.app_code.own_files import OwnFiles, path_of
from e2eplan.app_code.taken import Analysis, Loss, Taken, analysis_path
from e2eplan.apps.core import scripts
from e2eplan.evidence.redact import Redactor
from e2eplan.evidence.writer import to_json, write_whole
from e2eplan.system.sandbox import Sandbox

Range = tuple[int, int]


def ranges_in(script: dict[str, Any]) -> set[Range]:
    """Of the functions that ran, in one of V8's reports."""
    ranges = (function["ranges"][0] for function in script["functions"])
    return {(it["startOffset"], it["endOffset"]) for it in ranges if it["count"]}


_OUR_PRELOADS = ("*.cjs", "apps/*/*.cjs", "apps/electron/main_process/preloads/*.cjs")


class Ledger:
    def __init__(self, evidence: Path, sandbox: Sandbox, taken: Taken) -> None:
        self.taken = taken
        self.unread: dict[str, Loaded] = {}  # by key
        self._evidence, self._sandbox = evidence, sandbox
        self._our_folders = (scripts.FOLDER, sandbox.private)

    def wants(self, url: str) -> bool:
        path = path_of(url)
        return could_be_own(url) and not (path and any(map(path.is_relative_to, self._our_folders)))

    def loaded(self, world: World, parsed: dict[str, Any]) -> str:
        """The key of the script that a `Debugger.scriptParsed` tells of."""
        address = re.sub(r"^(\w+://[^/]+):\d+|[?#].*", r"\1", parsed["url"]).replace(self._sandbox.root.as_posix(), "")
        self.taken.ran.setdefault(key := digest(f"{world} {address} {parsed['hash']}")[:32], set())
        return key

    def needs_text(self, key: str) -> bool:
        return key not in self.unread and not analysis_path(self._evidence, key).exists()

    def lose(self, why: str, keys: Iterable[str] | None = None) -> None:
        loss = Loss(why=why, scripts=None if keys is None else sorted(set(keys)))
        if loss.scripts != [] and loss not in self.taken.losses:
            self.taken.losses.append(loss)

    def analyse(self, files: OwnFiles, redactor: Redactor) -> None:
        """While the servers that have their maps are still up."""
        for key, loaded in list(self.unread.items()):
            path = analysis_path(self._evidence, key)
            with suppress(OSError):  # another worker has it, or else `gather` finds none, and says so
                path.parent.mkdir(exist_ok=True)
                path.touch(exist_ok=False)
                write_whole(path, to_json(_redacted(self._analysis(loaded, files), redactor).model_dump()))
            self.unread.pop(key, None)

    def _analysis(self, loaded: Loaded, files: OwnFiles) -> Analysis:
        try:
            return Analysis() if self._is_ours(loaded) else analyse(loaded, files, self._sandbox.root)
        except Exception as error:  # whatever an app loads, its session must still be ended
            return Analysis(gaps=[CoverageGap(why=f"{loaded.url or 'a preload'} could not be read: {error!r}")])

    def _is_ours(self, loaded: Loaded) -> bool:
        """A sandboxed preload has no address."""
        ours = (path for it in self._our_folders for where in _OUR_PRELOADS for path in it.glob(where))
        return not loaded.url and any(path.read_text(encoding="utf-8").strip() in loaded.text for path in ours)


def _redacted(analysis: Analysis, redactor: Redactor) -> Analysis:
    for script in analysis.code.scripts.values():
        script.url = redactor.text(script.url)
    for function in analysis.code.functions.values():
        function.name = redactor.text(function.name)
    for gap in analysis.gaps:
        gap.why = redactor.text(gap.why)
    analysis.code.notes = list(map(redactor.text, analysis.code.notes))
    return analysis
