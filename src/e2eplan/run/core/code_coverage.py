"""A run's code coverage, with the commit that it is of."""

from pathlib import Path

from e2eplan.app_code.lcov import write_code
from e2eplan.app_code.model import Code
from e2eplan.app_code.taken import clear, gather
from e2eplan.evidence.records import Run
from e2eplan.plan.discovery import real
from e2eplan.plan.project import Project
from e2eplan.run.changes.changed import files_at, uncommitted

_NAMED_FILES = 20


class CodeCoverage:
    def __init__(self, project: Project, evidence: Path) -> None:
        """Before the first case, as a file may be edited and put back while the run goes."""
        self._project, self._evidence = project, evidence
        self._before = uncommitted(project)

    def write(self, run: Run) -> Code:
        code = gather(self._evidence, run.cases)
        (first, before), (last, after) = self._before, uncommitted(self._project)
        code.commit = first if first == last else None
        code.uncommitted = sorted({*before, *after})[:_NAMED_FILES]
        if code.commit:
            code.notes += self._built_without_maps(code, code.commit, after)
        write_code(code, self._evidence)
        clear(self._evidence)
        return code

    def _built_without_maps(self, code: Code, commit: str, changed: list[str]) -> list[str]:
        """A script that git ignores is taken for a build's."""
        root = real(self._project.root)
        plain = {it.file for it in code.scripts.values() if it.file and not (it.mapped or it.inline)} - set(changed)
        committed, said = files_at(root, commit), "\n".join(code.notes)
        built = (file for file in sorted(plain) if real(root / file) not in committed and file not in said)
        return [f"{file} has no source map; the built file is shown" for file in built]
