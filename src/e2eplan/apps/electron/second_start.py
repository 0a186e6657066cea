"""A second process of an app that is running. It is hooked like the first, and should hand over to it and end."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.electron import hooks, unhooked
from e2eplan.apps.electron.launch import electron_launch
from e2eplan.apps.electron.paused import Paused
from e2eplan.apps.electron.spec import ElectronSpec
from e2eplan.apps.instrument import mutated_node
from e2eplan.base.errors import Failure
from e2eplan.system.processes import Owned, describe_exit

_ABOUT_ITS_OWN_LIFE = ("windows", "relaunch", "renderer-gone", "not-loaded")


class SecondStart:
    def __init__(self, host: WindowHost, hear: Callable[[str, dict[str, Any]], None], *, first_has_lock: bool) -> None:
        self._host, self._hear, self._first_has_lock = host, hear, first_has_lock
        self._runs_on = asyncio.Event()
        self.answered: list[str] = []  # the kinds of dialog for which it used an answer

    async def run(
        self, spec: ElectronSpec, args: list[str], env: dict[str, str], resume: Callable[[Inspector], Awaitable[None]]
    ) -> None:
        # A switch may choose the profile, and so the lock. A file or a link was meant for the first start only.
        spec = spec.model_copy(update={"args": [*(it for it in spec.args if it.startswith("--")), *args]})
        sandbox = self._host.sandbox.for_app("second start", None)  # the same home, but its own file of reports
        launch = await electron_launch(spec, sandbox, env, self._host.desktop, proxy=self._host.proxy)
        paused = Paused(launch._replace(early=mutated_node.in_main(self._host.mutation)))
        reports = hooks.Reports(sandbox, self._on_report)
        try:
            await paused.ready
            assert paused.process
            self._host.output(paused.output)
            if (inspector := paused.inspector) is None:
                raise Failure(f"the second start could not be hooked; it may be that {unhooked.CAUSE}")
            inspector.listeners["Runtime.bindingCalled"] = lambda call: reports.take(call["payload"])
            with suppress(Gone):
                await inspector.evaluate(hooks.call("release"), wait=False)
                await resume(inspector)
            code = await self._end_of(paused.process)
        finally:
            await paused.discard()
            reports.catch_up()
        if code is None:
            cure = (
                "to run two copies, name both under `apps`; to start afresh with arguments, use `restart` with `args`"
            )
            raise Failure(
                "the second start opened a window of its own, as the app holds no single-instance lock", [cure]
            )
        if code:  # many an app exits with 1 when it does not get the lock
            (self._host.errors.keep if code == 1 else self._host.errors.fail)(f"the second start {describe_exit(code)}")

    async def _end_of(self, process: Owned) -> int | None:
        async def copy_output() -> None:
            while process.stdout and (chunk := await process.stdout.read(2**16)):
                self._host.output(chunk)

        tasks = [asyncio.create_task(work) for work in (process.wait(), self._runs_on.wait(), copy_output())]
        try:
            await asyncio.wait(tasks[:2], return_when=asyncio.FIRST_COMPLETED)
            code = process.returncode
            await process.stop()
            await asyncio.wait(tasks[2:], timeout=1)
            return code
        finally:
            for task in tasks:
                task.cancel()

    def _on_report(self, event: str, facts: dict[str, Any]) -> None:
        if event == "windows" and facts["windows"] and not self._first_has_lock:
            self._runs_on.set()
        if event == "dialog" and facts["answered"]:
            self.answered.append(facts["kind"])
        if event not in _ABOUT_ITS_OWN_LIFE:
            self._hear(event, facts)
