"""Under `--watch`, notes the files that a session's apps load, so that a save of any of them runs the case again."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from e2eplan.apps.core import scripts
from e2eplan.apps.core.spec import AppSpec, ProgramSpec
from e2eplan.evidence.reader import read_journal
from e2eplan.evidence.writer import CaseEvidence
from e2eplan.system.sandbox import Sandbox

_LIST = "loaded.txt"


class LoadedFiles:
    def __init__(self, sandbox: Sandbox) -> None:
        self._list, self._hook = sandbox.private / _LIST, sandbox.private / "loaded-files.cjs"
        self._ours = tuple(os.path.join(os.path.realpath(folder), "") for folder in (sandbox.root, scripts.FOLDER))
        install = f"if (!process.sandboxed) {scripts.module('apps/instrument/node_process/loaded-files')}.install"
        scripts.hook(self._hook, install, str(self._list), str(self._hook))

    def hooked(self, env: dict[str, str]) -> dict[str, str]:
        """For a program that may be Node, or may start it."""
        return env | scripts.requiring(self._hook, env)

    def hooked_app(self, spec: AppSpec, env: dict[str, str]) -> tuple[AppSpec, dict[str, str]]:
        if spec.is_electron and spec.has_source:
            return spec.model_copy(update={"require": [self._hook, *vars(spec)["require"]]}), env
        return spec, self.hooked(env) if isinstance(spec, ProgramSpec) else env

    def save(self, evidence: CaseEvidence) -> None:
        with suppress(OSError):  # no process was Node
            paths = map(os.path.realpath, os.fsdecode(self._list.read_bytes()).splitlines())
            for path in dict.fromkeys(path for path in paths if not path.startswith(self._ours)):
                evidence.log(_LIST, os.fsencode(f"{path}\n"))


def loaded_in(folder: Path) -> Iterator[Path]:
    """From a case's evidence: what its processes read, and what its pages requested from the disk."""
    from urllib.request import url2pathname

    with suppress(OSError):
        yield from map(Path, os.fsdecode((folder / _LIST).read_bytes()).splitlines())
    for journal in (folder / "network.jsonl", *folder.glob("apps/*/network.jsonl")):
        urls = (str(entry.get("url")) for entry in read_journal(journal))
        yield from (Path(url2pathname(urlsplit(url).path)) for url in urls if url.startswith("file:"))
