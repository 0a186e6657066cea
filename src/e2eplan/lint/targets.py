"""Checks the targets of a written step."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from e2eplan.base.errors import Problem
from e2eplan.base.source import Map, Position
from e2eplan.base.spec import Spec
from e2eplan.language.expressions import is_literal
from e2eplan.lint.habits import answer_to
from e2eplan.steps.targets.selectors import looks_like_a_selector
from e2eplan.steps.targets.target import Target


def targets_in(written: Any, raw: Any, at: Position) -> Iterator[tuple[Any, Position]]:
    """Each one as it stands in the file. `written` is a step, or a part of one, and `raw` is what it was read from."""
    if isinstance(written, Target):
        yield raw, at
    if isinstance(written, Spec) and isinstance(raw, Map):
        for key, name in written.keys().items():
            if name and key in raw:  # a matcher is no field
                yield from targets_in(getattr(written, name), raw[key], raw.value_at[key])
    elif isinstance(written, list) and isinstance(raw, list):
        for item, raw_item in zip(written, raw, strict=False):
            yield from targets_in(item, raw_item, at)


def misread_test_ids(raw: Any, at: Position, names: Collection[str]) -> Iterator[Problem]:
    """`names` are those of the plan's `targets`, but for any that is that very test id."""
    testid, where = (raw.get("testid"), raw.value_at.get("testid", at)) if isinstance(raw, Map) else (raw, at)
    css = raw.get("css") if isinstance(raw, Map) else None
    if is_literal(testid) and re.match(r"(page\.)?(getBy\w+|locator)\(", testid) and (answer := answer_to(testid)):
        yield Problem(where, "selector-as-testid", f"`{testid}` is read as a test id; {answer}")
    elif any(is_literal(it) and it.startswith(("//", "xpath=")) for it in (testid, css)):
        yield Problem(where, "selector-as-testid", str(answer_to("xpath")))
    elif is_literal(testid) and looks_like_a_selector(testid):
        yield Problem(where, "selector-as-testid", f"`{testid}` is read as a test id; for a selector, write {{css: …}}")
    elif is_literal(raw) and raw in names:
        cure = f"write {{target: {raw}}} for the named target, or {{testid: {raw}}}"
        yield Problem(at, "name-as-testid", f"`{raw}` is read as a test id; {cure}")
