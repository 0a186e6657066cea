"""The verdict of `save`, and the changed functions that no case checks. Both come from runs, never from the agent."""

import time
from collections.abc import Callable
from pathlib import Path

from e2eplan.authoring.mcp_server import commands, tools
from e2eplan.authoring.mcp_server.reply import ToolReply, paged
from e2eplan.authoring.recording.saved_proof import SOUND, affected_by, findings, outcome_of, weakest_proof
from e2eplan.base.errors import UsageError, counted
from e2eplan.plan.secrets import redactor_for
from e2eplan.prove.mutant_choice import Choice
from e2eplan.prove.mutating import Mutator
from e2eplan.prove.proving import Prover
from e2eplan.run.core.pool import Pool
from e2eplan.run.core.runner import Runner, RunOptions
from e2eplan.run.core.selection import Filters, Selection, select
from e2eplan.session.settings import Settings
from e2eplan.trials.forging import forging_step

Say = Callable[[str], None]
_NO_PROOF = {
    "proves nothing": "no claim depends on what the app did. `check` something that the steps make it do",
    "unknown test id": "a check for absence names a test id that the app does not have",
    "exempt": "it takes no action, so it only checks how the app starts",
    "blocked": "its trials broke off",
}


async def prove(call: tools.ProveSaved, pool: Pool, say: Say) -> ToolReply:
    """The verdict is the first line, which holds none of the agent's words."""
    selection = select(Filters([Path(call.plan)]), Settings())
    if (saved := next((case for case in selection.cases if case.id == call.id), None)) is None:
        raise UsageError("the plan no longer has that case")
    selection, cells = affected_by(saved, selection)
    options = RunOptions(say=say, arguments=["mcp"], tells_saved=True, reuses=False, kept_states=Path(call.store))
    ran = await commands.started(runner := Runner(selection, options, pool), say)

    def verdict(head: str, *lines: str, is_error: bool = True) -> ToolReply:
        text = paged([head, *(" ".join(line.split()) for line in lines)], rest="`evidence` has more")
        return ToolReply(text=f"{text}\n{ran.text}", is_error=is_error)

    if ran.is_error:
        return verdict("no proof: it did not pass in a fresh app.")
    if forged := forging_step(saved):
        return verdict(f"no proof: it passes, but {forged} may have made what the claims read. Act as a person would.")
    prover = Prover(runner, lambda trial, _: say(f"tried it {trial}"), doubts_input=True)
    proof, whole = await weakest_proof(prover, cells)
    if proof is None:
        return verdict("no proof: it was not judged.")
    if (outcome := outcome_of(proof, whole)) != "proven":
        head = f"no proof: it passes, but {_NO_PROOF[outcome]}."
        return verdict(head, *findings(proof, whole), is_error=outcome not in SOUND)
    idle = sum(claim.outcome != "proven" for claim in proof.claims)
    but = f" But {idle} of its {counted(len(proof.claims), 'claim')} would prove nothing alone." * bool(idle)
    return verdict(f"proven: it passes in a fresh app, and it can fail.{but}", *findings(proof, whole), is_error=False)


async def run(call: tools.RunCall, pool: Pool, say: Say) -> ToolReply:
    settings = Settings(code_coverage=bool(call.changed))
    if isinstance(selection := commands.to_run(call, settings), ToolReply):
        return selection
    options = RunOptions(settings, say=say, arguments=["mcp"], reuses=not call.changed)
    reply = await commands.started(runner := Runner(selection, options, pool), say)
    if call.changed:
        reply.text += "\n" + paged(await _unchecked(call, selection, runner, say), rest="the report has them")
    return reply


async def _unchecked(call: tools.RunCall, selection: Selection, runner: Runner, say: Say) -> list[str]:
    project, redactor = selection.project, redactor_for([case for it in selection.plans for case in it.cases], {})
    choice = Choice(project.root, redactor, call.changed, ignore=project.config.ignore)
    mutator = Mutator(runner, choice, time.monotonic() + call.budget)
    await mutator.run(lambda it: say(f"{it.outcome} {it.function}"), say)
    outcome = mutator.outcome
    lines = [f"Cases check {outcome.counts['caught']} of {counted(len(outcome.mutants), 'changed function')}."]
    for it in (it for it in outcome.mutants if it.outcome != "caught"):
        word = "not known" if it.outcome == "untried" and it.cases else "unchecked"
        why = it.reason if it.outcome == "untried" else f"with it emptied, these still pass: {', '.join(it.cases)}"
        lines.append(f"{word} {it.file}:{it.line} {it.function}: {why}")
    lines += [f"excused {it.file}:{it.line} {it.function}: {it.reason}" for it in outcome.excused]
    return [*lines, *outcome.notes]
