"""Plans as a document for people, in the form that `e2e import` reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import yaml

from e2eplan.base.source import plain_data
from e2eplan.base.spec import as_list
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
        "For each": _one_line(spec.matrix) if spec.matrix else "",
        **{label: reason.reason for label, reason in reasons.items() if reason},
        "What": spec.what,
        "Why": spec.why,
    }
    yield from (f"- **{label}:** {as_text(text)}" for label, text in facts.items() if text)
    yield "- **How:**"
    written = case.raw["how"]
    for number, step in enumerate(as_list(written), 1):
        yield f"  {number}. {_item(step) if isinstance(step, str) else code_span(_one_line(step))}"
    for claim in spec.oracle:
        yield f"- **Oracle:** {as_text(claim.that)}"
        if claim.requirements:
            yield f"  - Requirements: {as_text(', '.join(claim.requirements))}"


def _item(sentence: str) -> str:
    """So that a step which starts like a label or a list is not read as one."""
    return re.sub(r"^[-+]|^(?:[\w ]{1,20})(?=:)|^[0-9]+(?=[.)] )", _escape_marker, as_text(sentence))


def _escape_marker(found: re.Match[str]) -> str:
    return f"\\{found[0]}" if found[0] in "-+" else f"{found[0]}\\"


def _one_line(mapping: Any) -> str:
    typed = _as_typed(plain_data(mapping))
    text = yaml.safe_dump(typed, default_flow_style=True, allow_unicode=True, sort_keys=False, width=2**31)
    return text.strip()[1:-1]


def _as_typed(value: Any) -> Any:
    """YAML's writer knows no number that remembers its spelling, such as `1.10`."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return value if value is None or type(value) in (bool, int, float) else str(value)
