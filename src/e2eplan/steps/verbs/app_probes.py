"""Probes of the app and its surroundings"""

import re
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Literal

from e2eplan.apps.core.native import DIALOG_FIELDS, NATIVE
from e2eplan.base.errors import Failure, NotYet
from e2eplan.base.readings import Gap, Reading, WiderView, gathered, history, joined
from e2eplan.base.shapes import Fields, among
from e2eplan.base.spec import Text
from e2eplan.language.judge import demand_fit
from e2eplan.language.judgements import Missing
from e2eplan.language.slips import Slips
from e2eplan.language.sought import sought_texts
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.since import Since, without
from e2eplan.steps.core.step import Expression, Nothing, Probe, step
from e2eplan.steps.files.disk import Encoding, off_the_loop, read_logs
from e2eplan.steps.targets.whole_window import unless_blank
from e2eplan.steps.verbs.page import JavaScript

_SEARCHES_THE_PAGE = re.compile(r"\bdocument\.(?:querySelector|getElement|body\.(?:inner|textContent))")
# What Chromium, Node and Electron say by themselves.
_RUNTIME_NOISE = re.compile(
    r"\[[\d:/.]+:[A-Z]+\d?:|\(node:\d+\)|%cElectron Security Warning|Failed to load resource"
    r"|(Debugger|DevTools) (listening|attached)|For help, see: https://nodejs"
)
_LEVELS = (
    *("log", "debug", "info", "warning", "error", "verbose", "assert", "trace", "dir", "dirxml", "table", "clear"),
    *("count", "time", "timeEnd", "startGroup", "startGroupCollapsed", "endGroup", "profile", "profileEnd"),
)


@step
class StateProbe(JavaScript, Probe):
    """Yields the value of a JavaScript expression, which must change nothing. A promise is awaited."""

    state: Text

    async def read(self, context: StepContext) -> Any:
        return await self.evaluate(context)

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        reads_the_page = (
            self.process != "main" and not (self.frame or self.at_) and _SEARCHES_THE_PAGE.search(self.source)
        )
        return await unless_blank(self, reading, self.window, context) if reads_the_page else reading

    async def in_page(self, context: StepContext) -> tuple[Any, dict[str, Any]] | None:
        if self.process == "main" or "await" in self.source:
            return None
        if self.at_:
            target = self.at_.or_in(self.window)
            order = {
                "state": self.source,
                "frame": target.its_frame,
                "attribute": context.window_app.spec.testid_attribute,
            }
            page, sought = await context.window_app.page(target.its_window), target.within_its_frame().for_page_script()
            return (page, order | {"target": sought}) if sought else None
        frame = self.frame and self.frame.or_in(self.window)
        page = await context.window_app.page(frame.window if frame else self.window)
        return page, {"state": self.source, "frame": frame}

    def recorded(self, sample: dict[str, Any], context: StepContext) -> Any:
        return sample.get("value", Missing("the value was undefined"))


@step
class Windows(Probe):
    """Yields each window, view and webview: `title`, `url`, `kind`, `parent` (a title), `visible`, `focused`, `modal`,
    `bounds` and `content_bounds`. A view's bounds are within its window.
    """

    windows: Nothing
    always_exists = True
    value_shape: ClassVar[Any] = [
        dict.fromkeys(("title", "url", "kind", "parent", "visible", "focused", "modal", "bounds", "content_bounds"))
    ]
    needs = "window"
    _shown: list[dict[str, Any]] | None = None  # if the step seeks a window, and some are not shown

    async def read(self, context: StepContext) -> Any:
        listed, self._shown = await (windows := context.window_app.windows).listed(), None
        seeks = self.given and ("?" in (self.pick or "") or all(it.finds for it in self.each))
        counts = self.given and not seeks  # and then knows of the helper windows that the launch has made
        is_known = all(it.keys() >= {"visible"} for it in listed)  # not without the main process
        if (seeks or (counts and is_known)) and not (
            self.checks_absence or all(it["visible"] for it in listed) or "visible" in str(self._source)
        ):
            unshown = [
                (facts["title"], facts["url"])
                for page, facts in await windows.described()
                if facts["kind"] == "window"
                and not facts["visible"]
                and not (page and windows.was_hidden(page, since=context.rest.last_action))
                and not (counts and windows.was_opened_before(facts, context.rest.first_action))
            ]
            self._shown = [it for it in listed if it["visible"] or (it["title"], it["url"]) not in unshown]
        return listed

    def held(self, context: StepContext) -> None:
        if self._shown is None:
            return
        try:
            demand_fit(self, self._shown, textual=self.is_textual())
        except NotYet:
            cure = "if that is meant, pick it by its `visible` field, as in `[?!visible].title`"
            which = "a window that has never been shown, or that was hidden and has not come back"
            raise NotYet("did not hold", [f"it holds only by {which}; {cure}"]) from None


@step
class Native(Probe):
    """Yields what the app asked of the system: `dialogs`, `opened`, `notifications`, `menus` and `downloads`.

    It also has `trashed`, `printed`, `login_items`, `protocols`, `recent_documents`, `updates` and
    `launcher`.
    """

    native: Nothing
    always_exists = True
    value_shape: ClassVar[Any] = {**{name: [] for name in NATIVE}, "dialogs": [dict.fromkeys(DIALOG_FIELDS)]}
    needs = "window"

    async def read(self, context: StepContext) -> Any:
        await (app := context.window_app).catch_up()
        lists = {name: list(entries) for name, entries in app.events.native.items()}
        return history(self.verb, gathered(lists, depth=2), app.unseen(self.verb))


@step
class Clipboard(Probe):
    """Yields the text on the clipboard."""

    clipboard: Nothing
    always_exists = True
    needs = "window"
    textual = True

    async def read(self, context: StepContext) -> Any:
        return await context.window_app.read_clipboard()


@step
class Console(Probe):
    """Yields what the pages logged: `level`, `text` and `url`.

    A check that a text is absent also searches logged objects and, unless it names a level, what the app printed.
    """

    console: Nothing
    always_exists = True
    value_shape: ClassVar[Any] = [Fields(("level", "text", "url"), level=among("level", _LEVELS))]
    needs = "window"

    async def read(self, context: StepContext) -> Any:
        await (app := context.window_app).catch_up()
        return history(self.verb, await app.logged(), app.unseen(self.verb) or app.events.console.gap)

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        sought = sought_texts(self.demands())
        if not (sought and context.app.spec.is_electron) or any(it in _LEVELS for it in sought):
            return reading
        lines = (it for it in context.app.output.value.splitlines() if not _RUNTIME_NOISE.match(it))
        printed = Reading([{"level": "log", "text": line, "url": ""} for line in lines])
        return reading.with_views([WiderView(printed, "in what the main process printed")])


@step
class LogProbe(Since, Probe):
    """Yields the last megabyte that the app printed; or, given a glob, the text of those files.

    With no glob, a check that a text is absent also searches what the pages logged.
    """

    log: Text | None
    encoding: Encoding = "utf-8"
    """The encoding of the files."""
    textual = True

    async def read(self, context: StepContext) -> Any:
        if self.log is None:
            if context.hosted is None:
                raise Failure("there is no app; name a file to read")
            return self.new_text(context.app.output, context)
        return self.new_text(await off_the_loop(partial(read_logs, self.log, self.encoding, context), context), context)

    async def widened(self, reading: Reading, context: StepContext) -> Reading:
        if self.log or not (context.hosted and (app := context.hosted.window)):
            return reading
        texts = [it.part("text") for it in (await app.logged()).items() if not _RUNTIME_NOISE.match(it.value["text"])]
        new = without(texts, app.events.texts_at_marks.get(self.since, ()))
        if self.save:
            app.events.texts_at_marks[self.save] = texts
        if not sought_texts(self.demands()):
            return reading
        logged = replace(joined("\n", new), gaps=())  # an object too large to read is no gap in the app's output
        return reading.with_views([WiderView(logged, "in the pages' console")])


@step
class Messages(Probe):
    """Yields a stdio or WebSocket app's messages: `id`, `method`, `params`, `result` and `error`, null where unset."""

    messages: Nothing
    direction: Literal["in", "out", "both"] = "in"
    """`in` is what the app sent, and `out` what the plan sent. With `both`, each message has its `direction` too."""
    always_exists = True
    value_shape: ClassVar[Any] = [dict.fromkeys(("direction", "id", "method", "params", "result", "error"))]
    needs = "rpc"

    async def read(self, context: StepContext) -> Any:
        messages = (app := context.rpc_app).messages(self.direction)
        if not app.is_cut_off or self.direction == "out":
            return messages
        why = f"the app {app.how_it_ended}, and heard nothing after that; if that is expected, `stop` it first"
        return Reading(messages, (Gap(why, "no answer", "entries"),))


@step
class FixtureView(Probe):
    """Yields a fixture's view: what it has been asked, and its state."""

    fixture: Text
    refers_to = "fixture"
    since: Literal["case", "session"] = "session"
    """`case` leaves out what earlier cases of a shared session caused."""
    always_exists = True

    async def read(self, context: StepContext) -> Any:
        gap = await context.fixtures.catch_up(self.fixture)
        only_denies = not self.save and all(it.denies and it.key != "every" for it in self.demands().each)
        denied = sought_texts(self.demands()) if only_denies else ()
        view = context.fixtures.reading(self.fixture, since_case=self.since == "case", denied=denied)
        return history(self.verb, view, gap)


@step
class Expr(Probe):
    """Yields the value of an expression, such as a saved value."""

    expr: Expression
    keys_of_expressions = ("if", "expr")

    async def read_noting(self, context: StepContext, slips: Slips) -> Any:
        return context.scope.read(self.expr.raw, slips)
