"""What belongs to one case, apart from the session that it runs in: its evidence, its remarks and its result."""

import json
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from e2eplan.base.errors import Failure, Problem, about_app, unknown
from e2eplan.base.source import Position
from e2eplan.evidence.records import CaseResult, Cause, FailureRecord, Verdict
from e2eplan.evidence.writer import CaseEvidence, to_json
from e2eplan.language.judgements import Missing
from e2eplan.language.patterns import is_text_or_pattern_in
from e2eplan.lint.rules import is_silenced
from e2eplan.plan.models import Flow
from e2eplan.plan.plans import Case
from e2eplan.plan.walk import steps_of, targets_named_in, values_under
from e2eplan.session.pending_files import PendingFiles
from e2eplan.session.results import STRICT, applies, blank_result, place_of, redacted, warning_text, why_not_run
from e2eplan.session.settings import INTERRUPTED, Settings

_WARNINGS = 50
_SOFT_FAILURES = 100


class CaseState:
    def __init__(self, case: Case, evidence: CaseEvidence, settings: Settings, after: Sequence[Case] = ()) -> None:
        """`after` has the cases that have run in its app, if that is reused."""
        self.case = case
        self.evidence = evidence
        # It counts as interrupted until it has a verdict.
        self.result = blank_result(case, settings, reason=INTERRUPTED, after=[it.id for it in after])
        self.warnings: dict[str, Position | None] = {}
        self.seen_targets: set[str] = set()
        self.absent_targets: set[str] = set()
        self.last_heard: dict[str, float] = {}  # when each kind of record last grew
        self.known = case.spec.known if applies(case.spec.known, case, settings.vars) else None
        self.files = PendingFiles(case, evidence.folder, settings, self.note, is_known=bool(self.known))
        self.is_excused = bool(self.known)  # until something fails that `known` does not cover
        self._settings = settings
        self._started = time.monotonic()

    @property
    def is_last(self) -> bool:
        """Whether no case of the plan would follow in this session, even with nothing deselected."""
        plan = self.case.plan
        later = plan.cases[plan.cases.index(self.case) + 1 :] if plan.shared and not self.case.makes else []
        return all(why_not_run(case, self._settings) for case in later)

    @cached_property
    def names_a_window(self) -> bool:
        steps = list(steps_of(self.case, with_states=False))
        return any(values_under([steps, targets_named_in(steps, self.targets)], "window"))

    @property
    def targets(self) -> dict[str, Any]:
        return self.case.plan.targets

    def flow(self, name: str) -> Flow:
        if name not in (flows := self.case.plan.flows):
            raise Failure(unknown("flow", name, flows))
        return flows[name]

    def hear(self, record: str) -> None:
        self.last_heard[record] = time.monotonic()

    def note(self, text: str) -> None:
        if text not in self.result.notes:
            self.result.notes.append(text)

    def warn(self, message: str, at: Position | None = None, rule: str | None = None) -> None:
        """Tells of something suspicious, which fails the case under `strict`. A comment at `at` can silence `rule`."""
        if len(self.warnings) < _WARNINGS and not (at and rule and is_silenced(Problem(at, rule, message))):
            self.warnings.setdefault(warning_text(message, at, rule, self.case.plan.project), at)

    def strict_failure(self) -> Failure | None:
        if self.warnings and (self._settings.strict or self.case.plan.strict):
            return Failure(STRICT, list(self.warnings), next(iter(self.warnings.values())))
        return None

    def allows(self, error: str) -> bool:
        allowed = [*self.case.plan.spec.allow_errors, *self.case.spec.allow_errors]
        return any(is_text_or_pattern_in(text, error) for text in allowed)

    def excuses(self, failure: Failure) -> bool:
        """Whether `known` covers this failure. If it does not, the failure is told why."""
        if (known := self.known) is None:
            return False
        if known.says and known.says not in str(failure):
            failure.details.append(f"`known` excuses only a failure that says: {known.says}")
        elif failure.is_crash and not known.says:
            failure.details.append("`known` does not excuse a crash, unless you give a part of its text under `says`")
        else:
            return True
        self.is_excused = False
        return False

    def decide(self, verdict: Verdict, reason: str | None = None) -> None:
        self.result.verdict, self.result.reason = verdict, reason

    def fail(self, failure: Failure, claim: int | None = None, called_from: Sequence[Position] = ()) -> FailureRecord:
        return self.fail_by(self._record(failure, claim, called_from))

    def fail_softly(self, failure: Failure, claim: int, called_from: Sequence[Position]) -> None:
        """Keeps a failure that does not end the case."""
        if self.known and not self.known.claim:
            self.excuses(failure)
        if len(self.result.other_failures) < _SOFT_FAILURES:
            self.result.other_failures.append(self._record(failure, claim, called_from))
        self.result.claims[claim].status = "failed"

    def fail_by(self, record: FailureRecord) -> FailureRecord:
        reason = ": ".join(filter(None, [record.message, "; ".join(record.details[:2]).replace(":; ", ": ")]))
        self.result.failure = record
        self.decide("failed", reason if record.claim is None else f"{self.result.claims[record.claim].that} ({reason})")
        return record

    def _record(self, failure: Failure, claim: int | None, called_from: Sequence[Position]) -> FailureRecord:
        project, message = self.case.plan.project, about_app(failure.app, failure.message)
        record = FailureRecord(message=message, details=failure.details, time=time.time(), claim=claim, app=failure.app)
        record.details += [f"in the group: {' → '.join(failure.groups)}"] * bool(failure.groups)
        record.place = place_of(failure.at, project) if failure.at else None
        record.called_from = [place_of(caller, project) for caller in called_from]
        if failure.compared and not isinstance(failure.compared[1], Missing):
            record.compared, (record.expected, record.actual) = True, map(self._storable, failure.compared)
        record.matcher, record.at_launch = failure.matcher, failure.at_launch
        record.cause = Cause(source=failure.cause[0], time=failure.cause[1]) if failure.cause else None
        record.images = {
            name: self.evidence.save_image(f"screenshots/{name}", png) for name, png in failure.images.items()
        }
        if claim is not None:
            self.result.claims[claim].status, record.hint = "failed", self.result.claims[claim].hint
        return record

    def _storable(self, value: Any) -> Any:
        data = to_json(self.evidence.redactor.data(value))
        return json.loads(data) if len(data) < 2**18 else data[: 2**18].decode(errors="replace") + "…"

    def so_far(self) -> CaseResult:
        """A redacted copy of the result."""
        result = self.result
        result.seconds, result.warnings = round(time.monotonic() - self._started, 3), list(self.warnings)
        result.absent_targets, result.seen_targets = sorted(self.absent_targets), sorted(self.seen_targets)
        return redacted(result, self.evidence.redactor)

    def finish(self, *, fails_on_lint: bool) -> CaseResult:
        """`fails_on_lint` says that the run will fail the case, for a warning of lint's under `strict`."""
        self.evidence.close()
        if (error := self.evidence.error) and self.result.verdict == "passed":
            self.decide("blocked", f"its evidence could not be written: {error.strerror}")
        elif error:
            self.note(f"its evidence could not be written whole: {error.strerror}")
        if self.result.verdict == "passed" and not fails_on_lint:
            try:
                self.files.write()
            except Failure as failure:
                self.fail(failure)
        self.files.drop()
        return self.so_far()
