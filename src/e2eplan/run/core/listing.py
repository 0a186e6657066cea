"""The cases of a selection, as data and as lines for a person."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from e2eplan.plan.plans import Case
from e2eplan.report.text import printable
from e2eplan.session.results import why_not_run
from e2eplan.session.settings import Settings


def listed(case: Case, settings: Settings) -> dict[str, Any]:
    return {
        "segment": case.plan.segment,
        "id": case.id,
        "status": (why_not_run(case, settings) or ("automated",))[0],
        "what": case.spec.what,
        "why": case.spec.why,
        "tags": case.tags,
        "requirements": case.all_requirements,
        "session": case.plan.spec.session,
        "exclusive": case.spec.exclusive,
        "live": case.spec.live is not None,
        "file": case.plan.project.relative(case.plan.path),
        "line": case.raw.value_at["id"].line,
    }


def listing(cases: list[Case], settings: Settings) -> Iterator[Text]:
    for index, case in enumerate(cases):
        if not index or case.plan is not cases[index - 1].plan:
            session = f" ({(kind := case.plan.spec.session)} session)"
            yield Text.assemble((printable(case.plan.segment), "bold"), (session * (kind != "fresh"), "dim"))
        status = listed(case, settings)["status"]
        mark = f" [{status}]" if status != "automated" else " [live]" if case.spec.live else ""
        what = printable(" ".join(case.spec.what.split()))
        yield Text.assemble("  ", printable(case.id), (mark, "yellow"), (f"  {what}", "dim"))
