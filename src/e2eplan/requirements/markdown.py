"""Plans as a document for people, in the form that `e2e import` reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from e2eplan.base.spec import as_list
from e2eplan.base.yaml_writing import one_line
from e2eplan.plan.plans import Case
from e2eplan.report.markdown import as_text, code_span


def plans_as_markdown(cases: Sequence[Case]) -> str:
    """A case with a matrix is given once."""
    blocks = []
    for plan, own in groupby(cases, lambda case: case.plan):
        blocks.append(f"## {code_span(plan.segment)} {as_text(plan.spec.title or '')}".rstrip())
        for case in {case.spec.id: case for case in own}.values():
            blocks += [f"### {code_span(case.spec.id)}", "\n".join(_bullets(case))]
    return "\n\n".join(blocks) + "\n"


def _bullets(case: Case) -> Iterator[str]:
    spec = case.spec
    flags = {"live": spec.live, "exclusive": spec.exclusive}
    reasons = {"Skipped": spec.skip, "Manual": spec.manual, "Known to fail": spec.known}
    facts = {
        "Type": " / ".join([*case.tags, *(flag for flag, is_set in flags.items() if is_set)]),
        "Requirements": ", ".join(spec.requirements),
        "For each": _unbracketed(case.raw["matrix"]) if spec.matrix else "",
        **{label: reason.reason for label, reason in reasons.items() if reason},
        "What": spec.what,
        "Why": spec.why,
    }
    yield from (f"- **{label}:** {as_text(text)}" for label, text in facts.items() if text)
    yield "- **How:**"
    written = case.raw["how"]
    for number, step in enumerate(as_list(written), 1):
        yield f"  {number}. {_item(step) if isinstance(step, str) else code_span(_unbracketed(step))}"
    for claim in spec.oracle:
        yield f"- **Oracle:** {as_text(claim.that)}"
        if claim.requirements:
            yield f"  - Requirements: {as_text(', '.join(claim.requirements))}"


def _item(sentence: str) -> str:
    """So that a step which starts like a label or a list is not read as one."""
    return re.sub(r"^[-+]|^(?:[\w ]{1,20})(?=:)|^[0-9]+(?=[.)] )", _escape_marker, as_text(sentence))


def _escape_marker(found: re.Match[str]) -> str:
    return f"\\{found[0]}" if found[0] in "-+" else f"{found[0]}\\"


def _unbracketed(value: Any) -> str:
    return one_line(value)[1:-1]
