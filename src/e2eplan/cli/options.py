"""The flags that several commands share. It imports little, as `e2e run` starts a worker before it loads the rest."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from e2eplan.base.errors import PlanError, UsageError
from e2eplan.base.patience import VARIABLE, patience

if TYPE_CHECKING:
    from e2eplan.run.core.selection import Filters

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


def _completer(names_of: Callable[[Any], list[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        from e2eplan.plan.plans import load_plans
        from e2eplan.plan.project import open_project

        paths, segments = context.params.get("paths") or (), context.params.get("segments")
        with suppress(PlanError, UsageError):
            plans = load_plans(open_project(paths), paths)
            chosen = [plan for plan in plans if names_of is _segment or not segments or plan.segment in segments]
            return sorted({name for plan in chosen for name in names_of(plan) if name.startswith(typed)})
        return []

    return complete


def _segment(plan: Any) -> list[str]:
    return [plan.segment]


def _shard(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)) or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write I/N, with I from 1 to N, as in 2/3")
    return int(found[1]), int(found[2])


def _pairs(_context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter("write NAME=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


def _patience(_context: click.Context, _parameter: click.Parameter, text: str | None) -> None:
    if text is not None:
        os.environ[VARIABLE] = text
    patience()


def _all(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _many(flag: str, name: str, metavar: str, text: str, names_of: Any = None) -> Callable[[Any], Any]:
    complete = names_of and _completer(names_of)
    return click.option(flag, name, multiple=True, metavar=metavar, help=text, shell_complete=complete)


override_options = _all(
    click.option("--app", metavar="NAME", help="Use this app of e2e.yaml in place of the plans' own."),
    click.option(
        "--var", "given_vars", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Set one of `vars`."
    ),
)
selection_options = _all(
    click.argument("paths", metavar="[PLAN]...", nargs=-1, type=PATH),
    _many("--segment", "segments", "NAME", "Only this segment.", _segment),
    _many(
        "--case",
        "cases",
        "ID",
        "Only this case; in a shared session, also those before it.",
        lambda plan: [case.spec.id for case in plan.cases],
    ),
    _many(
        "--tag",
        "tags",
        "TAG",
        "Only cases with this tag.",
        lambda plan: [tag for case in plan.cases for tag in case.tags],
    ),
    click.option(
        "--grep", metavar="PATTERN", help="Only cases whose segment/id, What or Why matches, in any letter case."
    ),
    _many("--requirement", "requirements", "ID", "Only cases that name this requirement, or one of its criteria."),
    click.option(
        "--failed",
        is_flag=False,
        flag_value="",
        default=None,
        metavar="[DIR]",
        help="Only cases that failed or were blocked in this evidence; by default the latest.",
    ),
    click.option("--changed", metavar="REF", help="Only segments that a change since this git ref may affect."),
    click.option(
        "--reach",
        type=PATH,
        metavar="DIR",
        help="With --changed, only cases that ran a changed function in this evidence of --code-coverage.",
    ),
    override_options,
)
shard_options = _all(
    click.option("--shard", metavar="I/N", callback=_shard, help="Only the Ith of N parts, the same on every machine."),
    click.option(
        "--timings", type=PATH, metavar="FILE", help="An earlier run.json, by whose durations shards are balanced."
    ),
)
strict_option = click.option("--strict", is_flag=True, help="Make each warning, and a flaky case, a failure.")
build_option = click.option("--build/--no-build", default=True, help="Run each app's `build`, if its inputs changed.")
patience_option = click.option(
    "--patience",
    metavar="FACTOR",
    callback=_patience,
    expose_value=False,
    help=f"Multiply every time limit, for a slow machine. The default is ${VARIABLE}, or 1.",
)
workers_option = click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="How many cases run at once.")


def take_filters(flags: dict[str, Any]) -> "Filters":
    """Removes the selection's flags from `flags`."""
    from e2eplan.run.core.selection import Filters

    names = ("paths", "segments", "cases", "tags", "grep", "requirements", "changed", "reach")
    if flags["reach"] and not flags["changed"]:
        raise UsageError("--reach needs --changed REF")
    failed = flags.pop("failed")
    return Filters(**{name: flags.pop(name) for name in names}, failed=Path(failed) if failed else failed is not None)
