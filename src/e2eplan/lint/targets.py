"""Checks the targets of a written step."""

from collections.abc import Iterator
from typing import Any

from e2eplan.base.errors import Problem
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import Spec
from e2eplan.language.expressions import is_literal
from e2eplan.steps.targets.selectors import looks_like_a_selector
from e2eplan.steps.targets.target import Target


def target_problems(written: Any, raw: Any, at: Position) -> Iterator[Problem]:
    """`written` is a step, or a part of one, and `raw` is what it was read from."""
    if isinstance(written, Target):
        testid, where = (raw.get("testid"), raw.value_at.get("testid", at)) if isinstance(raw, Map) else (raw, at)
        if is_literal(testid) and looks_like_a_selector(testid):
            message = f"`{testid}` is read as a test id; for a selector, write {{css: …}}"
            yield Problem(where, "selector-as-testid", message)
    if isinstance(written, Spec) and isinstance(raw, Map):
        for key, name in written.keys().items():
            if name and key in raw:  # a matcher is no field
                yield from target_problems(getattr(written, name), raw[key], raw.value_at[key])
    elif isinstance(written, list) and isinstance(raw, list):
        for item, raw_item in zip(written, raw, strict=False):
            yield from target_problems(item, raw_item, at)
