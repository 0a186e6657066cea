"""What `e2e prove --mutate` does and prints."""

import asyncio
import json
import math
import time
from collections import Counter
from contextlib import aclosing, nullcontext
from dataclasses import asdict

import click
from rich.text import Text

from e2eplan.app_code.mutants import Mutant, Mutants
from e2eplan.base.errors import Blocked
from e2eplan.base.source import shown_path
from e2eplan.cli.printing import github
from e2eplan.cli.printing.output import console, errors
from e2eplan.prove.claim_proofs import CaseProof, unproven_run
from e2eplan.prove.mutant_choice import INLINED, Choice
from e2eplan.prove.mutating import OUT_OF_BUDGET, Mutator
from e2eplan.prove.proving import Proof
from e2eplan.report.mutants import STILL_PASS, annotations, job_summary
from e2eplan.report.terminal import case_line
from e2eplan.report.text import printable
from e2eplan.run.core.runner import Runner, interruptible
from e2eplan.session.settings import INTERRUPTED

_STYLES = {"caught": "green", "survived": "bold red"}
_LISTED = 20  # of the mutants that the build or the time left untried; the report has them all


def prove_mutants(
    runner: Runner, choice: Choice, budget: float | None, fail_under: float | None, *, as_json: bool
) -> int:
    deadline = time.monotonic() + (math.inf if budget is None else budget)
    with nullcontext() if as_json else github.workflow_commands_off():
        mutator = asyncio.run(_mutate(runner, choice, deadline))
        outcome, results = mutator.outcome, runner.run.cases
        broken = list(filter(None, map(unproven_run, results)))
        if as_json:
            click.echo(json.dumps(asdict(Proof(broken)) | outcome.model_dump(), ensure_ascii=False))
        else:
            _print(outcome, broken, shown_path(runner.folder))
    if not as_json:
        github.annotate(runner.run, choice.root, lambda prefix: annotations(outcome, prefix))
    github.add_to_job_summary(job_summary(outcome))
    if mutator.scheduler.stopped_by and not mutator.out_of_budget:
        return 130
    if status := runner.run.exit_status():
        return status
    if results and not (outcome.mutants or outcome.excused or choice.changed):
        errors.print("error: the cases ran no JavaScript function that could be emptied")
        return 3
    if fail_under is not None and outcome.percent < fail_under:
        errors.print(f"Fewer than {fail_under:g}% of the mutants were caught.", style="bold red")
        return 1
    return 0


async def _mutate(runner: Runner, choice: Choice, deadline: float) -> Mutator:
    """Raises Blocked if the budget does not cover one run of the cases."""
    async with aclosing(runner.scheduler.pool):
        with interruptible(runner.scheduler):
            first = asyncio.create_task(runner.start(lambda result: errors.print(case_line(result))))
            await asyncio.wait([first], timeout=min(deadline - time.monotonic(), 1e8))
            if is_late := not (first.done() or runner.scheduler.stopped_by):
                runner.scheduler.interrupt()
            await first
        if is_late:
            raise Blocked("the budget ran out before the cases had run once with no mutant; give more, or fewer cases")
        mutator = Mutator(runner, choice, deadline)
        with interruptible(mutator.scheduler):
            await mutator.run(lambda it: errors.print(_line(it)), lambda text: errors.print(text, style="dim"))
    return mutator


def _line(mutant: Mutant) -> Text:
    line = Text.assemble((f"{mutant.outcome:<10}", _STYLES.get(mutant.outcome, "yellow")))
    line.append(printable(f"{mutant.file}:{mutant.line}  {mutant.function}"))
    return line.append(printable(f"  by {mutant.case}, {mutant.catch}") if mutant.case else "", "dim")


def _print(outcome: Mutants, broken: list[CaseProof], evidence: str) -> None:
    def below(text: str, style: str = "dim") -> None:
        console.print(printable(f"{'':<12}{text}"), style=style)

    console.print()
    reasons = Counter(it.reason for it in outcome.mutants)
    left = {why: reasons[why] for why in (OUT_OF_BUDGET, INTERRUPTED, INLINED) if reasons[why] > _LISTED}
    for why, count in left.items():
        console.print(Text.assemble((f"{'untried':<10}", "yellow"), f"{count} functions"))
        below(why)
    for outcome_shown in ("caught", "untried", "survived"):
        for mutant in (it for it in outcome.mutants if it.outcome == outcome_shown and it.reason not in left):
            console.print(_line(mutant))
            if mutant.outcome == "survived":
                for number, line in enumerate(mutant.source.splitlines(), mutant.line):
                    below(f"{number:>4} | {line}", "")
                below(f"{STILL_PASS}: {', '.join(mutant.cases)}")
            elif mutant.reason and mutant.by != "claim":
                below(" ".join(mutant.reason.split()))
    for case in broken:
        console.print(Text.assemble((f"{case.outcome:<10}", "bold red"), printable(f"{case.segment} / {case.id}")))
        below(" ".join((case.reason or "").split()))
    console.print(f"\n{outcome.tally()}", style="bold")
    for remark in outcome.remarks():
        console.print(printable(remark), style="dim")
    console.print(f"Report: {evidence}/report.html#mutants", style="dim")
