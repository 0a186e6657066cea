"""What a killed process of ours has left: its teardown is run, and its sandbox is removed."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from e2eplan.base.errors import Blocked
from e2eplan.evidence.writer import file_name
from e2eplan.plan.plans import Plan, load_plan
from e2eplan.plan.project import Project
from e2eplan.run.core.pool import WorkerProcess
from e2eplan.session.owed_teardown import Owed, is_in_hand, read_owed
from e2eplan.session.settings import Settings
from e2eplan.system.keeper import OWED, OWED_SECONDS
from e2eplan.system.scratch import release, take, take_abandoned
from e2eplan.worker.child_process import WorkerLost
from e2eplan.worker.protocol import CaseEnded, TearDown


async def after_a_lost_worker(worker: WorkerProcess, scratch: Path | None, plan: Plan, evidence: Path) -> list[str]:
    """`worker` starts anew for it. Returns what there is to tell the user."""
    if not (scratch and take(scratch)):
        return []
    if owed := read_owed(scratch):
        return await _tear_down(worker, scratch, owed, plan, evidence, "teardown ran in a new worker")
    release(scratch, even_if_owed=True)
    return []


async def after_killed_runs(
    worker: WorkerProcess, project: Project | None, evidence: Path, is_stopped: Callable[[], object]
) -> AsyncIterator[str]:
    """A teardown waits for a run of its own project. Yields what there is to tell the user."""
    for scratch in take_abandoned():
        owed, deadline = read_owed(scratch), time.monotonic() + OWED_SECONDS
        if owed and Path(owed.plan).exists() and not (project and Path(owed.project) == project.root):
            release(scratch)
            continue
        while (scratch / OWED).exists() and is_in_hand(scratch) and time.monotonic() < deadline and not is_stopped():
            await asyncio.sleep(0.05)  # or it might undo the `prepare` of this run
        if not (owed := read_owed(scratch)) or not Path(owed.plan).exists():
            await asyncio.to_thread(release, scratch, even_if_owed=True)
            if owed:
                yield f"a killed run owed the teardown of {owed.plan}, which is no longer there"
        elif is_stopped() or is_in_hand(scratch):
            release(scratch)
        else:
            assert project
            plan = load_plan(project, Path(owed.plan))
            what = f"the teardown that a killed run owed for {plan.segment} / {owed.case}"
            if why := _why_not_now(owed, plan):
                release(scratch)
                yield f"{what} waits for a later run, as {why}; to do without it, delete {scratch}"
                continue
            folder = evidence / file_name(plan.segment) / f"{file_name(owed.case)}.{scratch.name}"
            for line in await _tear_down(worker, scratch, owed, plan, folder, f"ran {what}"):
                yield line


def _why_not_now(owed: Owed, plan: Plan) -> str | None:
    if plan.problems or not plan.cases:
        return "its plan cannot be read"
    return next((f"the secret {name} is not set" for name in owed.secrets if not os.environ.get(name)), None)


async def _tear_down(
    worker: WorkerProcess, scratch: Path, owed: Owed, plan: Plan, evidence: Path, done: str
) -> list[str]:
    """It gets one try, as it may be the teardown itself that kills a worker."""
    settings = Settings(app=owed.app, vars=owed.value_of("vars"), keep=owed.keep, trace=False, pictures=False)
    lines = [done]
    try:
        async for event in worker.run(plan, settings, TearDown(scratch=str(scratch), evidence=str(evidence))):
            lines += event.result.warnings if isinstance(event, CaseEnded) else []
    except WorkerLost as lost:
        lines.append(f"teardown failed: {lost.message}")
    except (Blocked, OSError) as error:
        release(scratch)
        return [f"the teardown of {plan.segment} / {owed.case} waits for a later run: {error}"]
    await asyncio.to_thread(release, scratch, even_if_owed=True)
    return lines
