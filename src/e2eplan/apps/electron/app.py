"""An Electron app, unpackaged or packaged, with its main process hooked before the app's code runs."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Error, Page

from e2eplan.apps.browser.app import WindowApp
from e2eplan.apps.browser.clipboard import PrivateClipboard
from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.pages import answers
from e2eplan.apps.core.answers import Armed
from e2eplan.apps.core.inspector import Gone, Inspector
from e2eplan.apps.core.worlds import World
from e2eplan.apps.electron import before_the_app, hooks, unhooked
from e2eplan.apps.electron.hook_gaps import OF_NATIVE, HookGaps
from e2eplan.apps.electron.ipc import IpcLink
from e2eplan.apps.electron.launch import electron_launch
from e2eplan.apps.electron.main_link import MainLink
from e2eplan.apps.electron.paused import paused_electron
from e2eplan.apps.electron.pickers import Pickers
from e2eplan.apps.electron.second_start import SecondStart
from e2eplan.apps.electron.spec import ElectronSpec
from e2eplan.apps.electron.windows import ElectronWindows
from e2eplan.apps.instrument import mutated_node
from e2eplan.apps.rest.counting import MAIN
from e2eplan.base.errors import Blocked, Failure, NotYet, unknown
from e2eplan.system.electron_versions import version_of, why_unsupported
from e2eplan.system.stand_in_programs import opened_file

_LIVES_ON_SECONDS = 1.0
_THROWN_ON_LOAD = re.compile(rb"App threw an error during load\r?\n(.*\S.*)\n")
_IN_A_LISTENER = re.compile(r"^ +at (async )?(App|EventEmitter|BrowserWindow)\.", re.MULTILINE)  # `app` is either


class ElectronApp(WindowApp):
    spec: ElectronSpec
    windows: ElectronWindows

    def __init__(self, spec: ElectronSpec, host: WindowHost, env: dict[str, str]) -> None:
        self.main = MainLink(self)
        super().__init__(spec, host, env)
        host.answers.copy_to_the_app = self._arm
        self.version: str | None = None  # of Electron
        self.events.opened_file = opened_file(host.sandbox.private)
        if host.desktop.display.is_the_users:
            self.events.clipboard = PrivateClipboard(host.sandbox)
        self.gaps = HookGaps()
        self.events.why_no_dialogs = lambda: self.gaps.why("page dialogs")
        self._ipc = IpcLink(self, host.ipc_taps, self.gaps) if host.ipc_taps else None
        self._threads: Iterable[World] = ()
        self._main_world = World(MAIN, self.main.send)
        self._changes: dict[str, Any] = {}  # what relaunches have made of its command

    def new_windows(self) -> ElectronWindows:
        return ElectronWindows(self, self.pages, self.main)

    async def start(self) -> None:
        while True:
            self.main.launching = asyncio.create_task(self._launch())
            try:
                return await self.main.launching
            except asyncio.CancelledError:
                if (task := asyncio.current_task()) and task.cancelling():
                    raise
            finally:
                self.main.launching = None
            await self._make_way()  # `exited` cancelled it: the app relaunches before it has shown a window

    async def _launch(self) -> None:
        desktop = self.host.desktop
        desktop.wake_driver()
        self._changes = {} if self.main.relaunch is None else self._changes | self.main.relaunch
        launch = await electron_launch(
            self.spec, self.host.sandbox, self.env, desktop, self._changes, proxy=self.host.proxy
        )
        paused = await paused_electron(desktop, launch._replace(early=mutated_node.in_main(self.host.mutation)))
        assert paused.process
        address = self.follow_chromium(paused.process, paused.output)
        self.main.inspector, self.main.relaunch = paused.inspector, None
        self._threads = paused.threads or ()
        if paused.threads:
            in_threads = self.host.node_network.statement(self.host.proxy, self.host.network_hook)
            paused.threads.also_first.append(lambda: in_threads)
        if self.clock and paused.threads:
            paused.threads.also_first.append(self.clock.enter_threads(paused.threads))
        self.version = None if self.main.inspector else version_of(Path(launch.argv[0]))
        try:
            if self.main.inspector:
                await self._enter(self.main.inspector)
            elif key := next((key for key in before_the_app.NEED_HOOKS if getattr(self.spec, key)), None):
                raise unhooked.needs_hooks(f"`{key}`")
            elif self._ipc:
                raise unhooked.needs_hooks("the `ipc` fixture")
            elif self.host.code:
                raise unhooked.needs_hooks("code coverage")
            browser = await self.connect(address, no_defaults=True)
            await self.watch(browser.contexts[0])
            if self.spec.locale:
                await browser.contexts[0].add_init_script(before_the_app.in_each_page(self.spec.locale))
            if self.main.inspector:
                await Pickers(self.host, self.main.call).listen(browser.contexts[0])
                await self.main.call("release")
            elif any(armed.expected for kind in hooks.NATIVE_DIALOGS for armed in self.host.answers[kind]):
                raise unhooked.needs_hooks("`answer`")
        except (Error, Failure) as error:  # an app that ends meanwhile is dealt with by `exited`
            if not self.main.will_relaunch() and not isinstance(error, Gone):
                raise
        await self.first_window()

    async def _enter(self, inspector: Inspector) -> None:
        self.main.reports = reports = hooks.Reports(self.host.sandbox, self._on_report)
        inspector.listeners["Runtime.bindingCalled"] = lambda call: reports.take(call["payload"])
        reports.catch_up()  # what the hooks said as they were installed
        if self._ipc:
            await self._ipc.enter(inspector)
        if self.clock:
            settings = self.clock.enter_main(inspector, self.host.sandbox.private)
            await inspector.evaluate(hooks.installer({"clock": settings}), wait=False)
        await self._resume(inspector)

    async def _resume(self, inspector: Inspector) -> None:
        """Also for a second start, which must not take the first one's place at the clock or the `ipc` fixture."""
        for kind in hooks.NATIVE_DIALOGS:
            for armed in self.host.answers[kind]:
                self.gaps.demand("dialogs")
                await inspector.evaluate(hooks.call("arm", kind, armed.reply), wait=False)
        await inspector.evaluate(before_the_app.installer(self.spec, self.host), wait=False)
        await inspector.evaluate(self.host.code.for_the_main_process if self.host.code else "0", wait=False)
        await inspector.send("Debugger.disable")

    def _on_report(self, event: str, facts: dict[str, Any]) -> None:
        match event:
            case "windows":
                self.windows.take(facts["windows"])
                self.windows_changed()
            case "dialog":
                if facts["answered"] and self.host.answers[facts["kind"]]:
                    self.host.answers[facts["kind"]].popleft()
                if not self.ending:
                    self.events.dialog(**facts)
            case "opened" | "notification" | "menu" | "download" | "asked" | "not-trashed" | "question":
                self.events.caught(event, facts)
            case "version":
                self._take_version(facts["electron"])
            case "gap":
                if blocked := self.gaps.take(**facts):
                    self.host.fail(blocked)
                if self._ipc:
                    self._ipc.demand_stubs()
            case "blocked":
                self.host.fail(Blocked(facts["why"]))
            case "error":
                self._take_error(**facts)
            case "handled":
                self.host.errors.handled((self.process, facts["promise"]))
            case "kept":
                self.host.errors.keep(**facts)
            case "unheard" if not self.ending:
                self.host.errors.fail(f"the IPC message `{facts['channel']}` had no listener")
            case "not-loaded" if not self.ending:
                self.events.errors.not_loaded(**facts)
            case "renderer-gone" if not facts["quitting"]:
                self.renderer_gone(facts["reason"], facts["url"])
            case "require-threw":
                self.host.fail(before_the_app.thrown_by_a_script(self.spec, **facts))
            case "impossible-answer":
                self.host.fail(Failure(facts["why"]))
            case "ipc" if self._ipc:
                self._ipc.hear(facts)
            case "request" | "sent" | "response" | "started":
                self.host.node_network.take(event, facts)
            case "relaunch":
                self.main.relaunch = facts

    def _take_error(self, what: str, text: str, quitting: bool, promise: int | None = None) -> None:
        if quitting or self.ending:
            # Many a sound app has a timer or a reply that touches what has just closed.
            is_its_own = _IN_A_LISTENER.search(text) and "Object has been destroyed" not in text
            (self.host.errors.fail if is_its_own else self.host.errors.keep)(f"as the app quit, {what}", text)
        elif promise:
            self.host.errors.fail_unless_handled((self.process, promise), what, text)
        else:
            self.host.errors.fail(what, text)

    def _take_version(self, version: str) -> None:
        self.gaps.electron = self.version = version
        if why := why_unsupported(version):
            self.host.fail(Blocked(why))

    def unseen(self, history: str) -> str | None:
        if self.main.inspector:
            return self.gaps.why(*OF_NATIVE) if history == "native" else None
        what = "what the main process does" if history == "native" else "what came before the runner had attached"
        return f"it lacks {what}, as {unhooked.CAUSE}"

    @property
    def shows_its_work(self) -> bool:
        return self.main.inspector is not None

    def worlds(self) -> list[World]:
        return [*super().worlds(), *self._threads, *[self._main_world] * self.shows_its_work]

    async def begin_case(self) -> None:
        await super().begin_case()
        if self._ipc:
            await self._ipc.take_channels()

    async def why_not_reusable(self) -> str | None:
        if self._changes:
            return "has relaunched itself with another command"
        if self.main.inspector and await self.main.call("popupItems"):
            return "has a context menu open"
        return await super().why_not_reusable()

    async def forget(self) -> None:
        unused = [kind for kind in hooks.NATIVE_DIALOGS for _ in self.host.answers[kind] if self.main.inspector]
        for kind in unused:
            await self.main.call("disarm", kind)
        await super().forget()

    def end_case(self) -> None:
        super().end_case()
        if self.main.inspector is None:
            self.host.note(unhooked.UNCHECKED)

    async def silence(self) -> str | None:
        # A page's messages pass through the main process, so that is asked first.
        if self.main.inspector and not await answers(self.main.call("ping")):
            return "the app is frozen: its main process does not answer"
        return await super().silence()

    async def start_again(self, args: list[str]) -> None:
        """As the system does for a link or a file, while the app is running."""
        self.gaps.demand("secondStart")
        if await self.main.call_hook("openAsMacOS", args, str(self.cwd)):
            return
        second = SecondStart(self.host, self._on_report, first_has_lock=await self.main.call_hook("holdsLock"))
        await second.run(self.spec, args, self.env, self._resume)
        with suppress(Failure):
            for kind in second.answered:
                await self.main.call("disarm", kind)

    def printed(self, chunk: bytes) -> None:
        super().printed(chunk)
        # Electron loads an unpackaged app inside a promise, so what its script throws is only printed.
        if not self.shown and (thrown := _THROWN_ON_LOAD.search(self._output, len(self._output) - len(chunk) - 200)):
            self.host.errors.fail("an uncaught exception in the main process", thrown[1].decode(errors="replace"))

    async def _arm(self, kind: str, armed: Armed) -> None:
        # The main process has its own copy, as a synchronous dialog cannot wait for us. A new process gets all of ours.
        if kind in hooks.NATIVE_DIALOGS and self.is_running:
            self.gaps.demand("dialogs")
            with suppress(NotYet):
                await self.main.call("arm", kind, armed.reply)

    def demand_running(self) -> None:
        if self.process and self.process.returncode is not None:
            self.main.wait_for_relaunch()
        super().demand_running()

    async def exited(self, code: int) -> None:
        if not self.main.will_relaunch():
            return await super().exited(code)
        if self.main.launching:
            self.main.launching.cancel()
            return None
        await self._make_way()
        return await self.start()

    async def broken_machine(self) -> str | None:
        if self.host.desktop.display.died:
            await self.host.desktop.discard_ahead()
            return "Xvfb, the display, ended in mid-case"
        return await super().broken_machine()

    async def _make_way(self) -> None:
        self.host.record("native", "the app relaunches itself")
        assert self.process
        await self.process.stop()
        await self.disconnect()

    async def ask_to_quit(self) -> bool:
        with suppress(Failure):
            if self.main.inspector:
                await self.main.call("quit")
            elif session := next(iter(self.pages.values()), None):
                await asyncio.gather(session.send("Browser.close"), return_exceptions=True)
        return True

    async def ask_to_close(self) -> bool:
        if not (self.main.inspector and self.process):
            return await self.ask_to_quit()
        with suppress(Failure):
            await self.main.call("closeWindows")
            while self.process.returncode is None:
                with suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.shield(self.process.wait()), _LIVES_ON_SECONDS)
                await self.main.call("quitIfResident")
        return True

    async def disconnect(self) -> None:
        if self.main.reports and (self._ipc or self.quit_code is not None):
            self.main.reports.catch_up()  # what it sent as it quit
        if self.main.inspector:
            self.main.inspector.close()
        self.main.reports = None
        self.windows.forget()
        await super().disconnect()

    async def settle(self) -> None:
        await super().settle()
        if self.main.inspector:
            with suppress(Failure):
                await self.main.call("settle")
                return
            await asyncio.sleep(0.2)  # it is ending, and `exited` is about to say how

    async def identify(self, page: Page, target_id: str) -> None:
        if self.main.inspector is None:
            await super().identify(page, target_id)
            return
        with suppress(Failure):
            self.windows.ids[page] = number = await self.main.call("idOf", target_id)
            if number is not None and await self.main.call("isOnWhite", number):
                await self.pages.link_to(page).tell_it_is_on_white()

    async def first_window(self) -> None:
        async def look_again() -> None:
            while self.main.inspector:  # a BaseWindow tells nobody when it is shown
                await asyncio.sleep(0.25)
                with suppress(Failure):
                    await self.windows.described()

        if not self.spec.starts_with_a_window:
            return await self._no_window()
        looking = asyncio.create_task(look_again())
        try:
            await super().first_window()
        finally:
            looking.cancel()

    async def _no_window(self) -> None:
        try:
            await (self.main.call("ping") if self.main.inspector else asyncio.sleep(0))  # `ready` comes before it
        except Failure:
            await asyncio.Event().wait()  # it is ending, and `exited` is about to say how
        self.shown = True

    async def choose_menu(self, labels: list[str]) -> None:
        self.gaps.demand("menus")
        problem = await self.main.call("chooseMenu", labels, self.windows.ids.get(await self.page()))
        if problem and "lacks" in problem:
            raise NotYet(unknown("menu item", problem["lacks"], problem["has"]))
        if problem and "disabled" in problem:
            raise NotYet(f"the menu item `{problem['disabled']}` is disabled")
        if problem:
            raise Failure(f"`{problem['opens']}` opens a submenu; name one of its items too")

    async def come_forward(self) -> None:
        """Takes the focus from another app, as it would if a person turned to it."""
        with suppress(Failure):  # the step that follows says what is wrong
            if self.main.inspector and not any(facts["focused"] for facts in await self.windows.listed()):
                page = await self.page()
                if await self.windows.is_showing(page):
                    await self.windows.take_focus(page)

    async def show_offline(self, offline: bool) -> None:
        if self.main.inspector is None:
            self.host.note(f"`net.isOnline()` does not follow `offline`, as {unhooked.CAUSE}")
        elif self.is_up:
            self.gaps.demand("offline")
            await self.main.call("showOffline", offline)
        await super().show_offline(offline)

    async def read_clipboard(self) -> str:
        return str(await self.main.call("readClipboard"))

    async def write_clipboard(self, content: dict[str, str]) -> None:
        await self.main.call("writeClipboard", content)
