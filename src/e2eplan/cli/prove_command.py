import asyncio
import json
from contextlib import aclosing, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from pydantic import TypeAdapter
from rich.text import Text

from e2eplan.base.errors import UsageError
from e2eplan.base.source import shown_path
from e2eplan.base.spec import Duration
from e2eplan.cli.options import (
    PATH,
    build_option,
    patience_option,
    selection_options,
    strict_option,
    take_filters,
    workers_option,
)
from e2eplan.cli.printing.github import workflow_commands_off
from e2eplan.cli.printing.output import console, errors
from e2eplan.evidence.records import CaseResult
from e2eplan.plan.plans import load_plans
from e2eplan.plan.secrets import redactor_for
from e2eplan.prove.claim_proofs import CURE, ClaimProof
from e2eplan.prove.proving import Fault, Proof, Prover, read_faults
from e2eplan.report.terminal import case_line
from e2eplan.report.text import LABELS, printable
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.runner import Runner, RunOptions, interruptible
from e2eplan.run.core.selection import select
from e2eplan.run.core.shared_modules import shared_modules
from e2eplan.session.settings import Settings
from e2eplan.worker.forked import Workers

_STYLES = {"proven": "green", "caught": "green", "exempt": "dim", "blocked": "yellow", "never seen": "yellow"}
_CLAIM_STYLES = {"proven": "green", "guard": "dim"}


def _duration(_context: click.Context, _parameter: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else TypeAdapter(Duration).validate_python(text)
    except ValueError:
        raise click.BadParameter("give a number and a unit, as in 90s or 5m") from None


@click.command()
@selection_options
@workers_option
@patience_option
@strict_option
@build_option
@click.option("--faults", type=PATH, metavar="DIR", help="Also apply each patch in DIR to a copy of the app.")
@click.option("--only-faults", is_flag=True, help="Do not try whether the claims depend on the steps.")
@click.option("--mutate", is_flag=True, help="Instead, empty each function that the cases run, and see if one fails.")
@click.option(
    "--only", multiple=True, metavar="PATH[:FUNCTION]", help="Mutate only this folder, file, function or line."
)
@click.option("--budget", metavar="DURATION", callback=_duration, help="Stop trying mutants after this long, as in 5m.")
@click.option("--fail-under", type=float, metavar="PERCENT", help="Exit with 1 if fewer of the mutants are caught.")
@click.option("--evidence", type=PATH, metavar="DIR", help="Where to write: a new or empty folder, or old evidence.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
def command(app: str | None, given_vars: dict[str, str], faults: Path | None, only_faults: bool, **flags: Any) -> int:
    """Show that claims can fail.

    Runs the cases, then tries whether each claim depends on what the steps did to the app. Exit status 1 means that
    a case failed or proves nothing, that a test id which must be absent is nowhere in the app, or that a fault was
    not caught where it should be. With --mutate, it finds the functions that can be emptied while the cases still
    pass.
    """
    if only_faults and not faults:
        raise UsageError("--only-faults needs --faults DIR")
    _check_mutation_flags(flags, faults)
    filters, strict, build = take_filters(flags), flags["strict"], flags["build"]
    settings = Settings(app=app, vars=given_vars, strict=strict, build=build, code_coverage=flags["mutate"])
    workers = click.get_current_context().with_resource(Workers())
    selection = select(filters, settings)
    for reason in selection.reasons:
        errors.print(f"selected {printable(reason)}", style="dim")
    project = selection.project
    every_plan = [*selection.plans, *(load_plans(project) if faults and project.plan_paths() else ())]
    patches = read_faults(faults, every_plan) if faults else []
    options = RunOptions(settings, workers=flags["workers"], evidence=flags["evidence"], tells_saved=not only_faults)
    options.reuses = False
    options.say = lambda text: errors.print(printable(text), style="dim")
    workers.get_ready(shared_modules(selection, options))
    runner = Runner(selection, options, Pool(start=workers.start))
    if flags["mutate"]:
        from e2eplan.cli.mutants import prove_mutants
        from e2eplan.prove.mutant_choice import Choice

        choice = Choice(
            project.root,
            redactor_for([case for plan in selection.plans for case in plan.cases], settings.vars),
            filters.changed,
            flags["only"],
            project.config.ignore,
        )
        return prove_mutants(runner, choice, flags["budget"], flags["fail_under"], as_json=flags["as_json"])
    with nullcontext() if flags["as_json"] else workflow_commands_off():
        if (proof := asyncio.run(_prove(runner, patches, trials=not only_faults))) is None:
            return 130
        if flags["as_json"]:
            click.echo(json.dumps(asdict(proof), ensure_ascii=False))
        else:
            _print(proof, shown_path(runner.folder))
    return proof.exit_status()


def _check_mutation_flags(flags: dict[str, Any], faults: Path | None) -> None:
    if flags["mutate"] and faults:
        raise UsageError("--mutate and --faults are separate runs; give one of them")
    for name in ("only", "budget", "fail_under"):
        if flags[name] not in (None, ()) and not flags["mutate"]:
            raise UsageError(f"--{name.replace('_', '-')} needs --mutate")
    if not 0 <= (flags["fail_under"] or 0) <= 100:
        raise UsageError("--fail-under takes a percentage, from 0 to 100")


async def _prove(runner: Runner, faults: list[Fault], *, trials: bool) -> Proof | None:
    def progress(label: str, result: CaseResult) -> None:
        errors.print(f"ran     {result.segment} / {result.id}  {label}", style="dim")

    async with aclosing(runner.scheduler.pool):
        with interruptible(runner.scheduler):
            await runner.start(lambda result: errors.print(case_line(result)))
        prover = Prover(runner, progress)
        with interruptible(prover.scheduler):
            proof = await prover.prove(faults, trials=trials)
    return None if prover.scheduler.stopped_by else proof


def _row(outcome: str, subject: str, *lines: str | None) -> None:
    console.print(Text.assemble((f"{outcome:<17}", _STYLES.get(outcome, "bold red")), printable(subject)))
    for line in filter(None, lines):
        console.print(f"{'':<19}{' '.join(line.split())}", style="dim")


def _claim_row(claim: ClaimProof) -> None:
    outcome = (f"  {claim.outcome:<17}", _CLAIM_STYLES.get(claim.outcome, "yellow"))
    console.print(Text.assemble(outcome, printable(" ".join(claim.that.split()))))
    console.print(f"{'':<21}{printable(' '.join(claim.explanation.split()))}", style="dim")


def _print(proof: Proof, evidence: str) -> None:
    console.print()
    for case in proof.cases:
        _row(case.outcome, f"{case.segment} / {case.id}", case.reason, CURE * (case.outcome == "proves nothing"))
        for claim in case.claims:
            _claim_row(claim)
    for fault in proof.faults:
        catcher = f"  by {fault.case}, {f'claim {fault.claim}' if fault.claim else 'at a step'}" if fault.case else ""
        _row(fault.outcome, fault.fault + catcher, fault.reason, fault.hint and f"{LABELS['hint']}: {fault.hint}")
    for unseen in proof.unseen_targets():
        _row(*unseen)
    console.print(f"\nEvidence: {evidence}", style="dim")
