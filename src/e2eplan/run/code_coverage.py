"""A run's code coverage, with the commit that it is of."""

from pathlib import Path

from e2eplan.app_code.lcov import write_code
from e2eplan.app_code.model import Code
from e2eplan.app_code.taken import clear, gather
from e2eplan.evidence.records import Run
from e2eplan.plan.project import Project
from e2eplan.run.changed import uncommitted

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
        write_code(code, self._evidence)
        clear(self._evidence)
        return code
