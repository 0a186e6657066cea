"""The words in steps that may be names, such as those of vars and saved values."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from e2eplan.base.source import Map
from e2eplan.language.expressions import templates_in
from e2eplan.plan.apps import possible_apps
from e2eplan.plan.named_files import Naming, texts_in, with_imports
from e2eplan.plan.plans import Case
from e2eplan.steps.core.step import kind_of_step


def bare_expressions(steps: list[Map]) -> Iterator[str]:
    for step in steps:
        kind = kind_of_step(step)
        yield from (str(step[key]) for key in (kind.keys_of_expressions if kind else ()) if key in step)


def python_of(case: Case, parts: list[Any]) -> Iterator[str]:
    """The code that they call, which can read the vars and the matrix too."""
    naming, named = Naming(case, {}), texts_in(parts, case.plan.path.parent, {"python"})
    for path in with_imports(Path(file.path) for found in named for file in naming.files(*found)):
        with suppress(OSError):
            yield path.read_text(encoding="utf-8", errors="replace")


def expressions_among(values: list[Any]) -> list[str]:
    """The expressions among these values, where a plain text is a bare expression."""
    return [value for value in values if isinstance(value, str)] + list(templates_in(values))


def words_in(texts: list[str]) -> set[str]:
    """Whatever may be a name."""
    return {word for text in texts for pattern in (r"\w+", r"[\w-]+") for word in re.findall(pattern, text)}


def names_read(case: Case, steps: list[Map], *more: Any) -> set[str]:
    """Those that the steps may read, with the case's apps, its `env` and whatever is in `more`."""
    written = [*steps, *possible_apps(case.plan), case.plan.raw.get("env"), case.raw.get("env"), *more]
    return words_in([*expressions_among([written, *bare_expressions(steps)]), *python_of(case, written)])
