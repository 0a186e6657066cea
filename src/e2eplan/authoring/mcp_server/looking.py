"""The `look` tool: shows the open app, and changes nothing."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.evidence import read_file
from e2eplan.authoring.mcp_server.recorder import Recorder
from e2eplan.authoring.mcp_server.reply import ToolReply, paged
from e2eplan.authoring.recording.live_case import ended_by_itself
from e2eplan.authoring.recording.snapshot import snapshot
from e2eplan.authoring.recording.targets.naming import read_target
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.base.errors import Failure, UsageError, about_app
from e2eplan.evidence.reader import read_journal
from e2eplan.evidence.writer import HEAD_BYTES
from e2eplan.language.compare import shortened
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.session.hosted_app import HostedApp
from e2eplan.steps.core.playwright_errors import is_playwright_error, playwright_message
from e2eplan.steps.core.step import DEFAULT_SECONDS
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.core.waiting import bounded, until
from e2eplan.steps.targets.reading import locate_one, not_one, read_elements, sight_around
from e2eplan.steps.targets.target import WHOLE_PAGE

_JOURNALS = {"log": "app.log"} | {name: f"{name}.jsonl" for name in ("console", "network", "native", "messages")}
_SECONDS = 2 * DEFAULT_SECONDS
_APPEAR_SECONDS = 1.0
_LATEST = 3


async def look(recorder: Recorder, call: tools.LookCall) -> ToolReply:
    if call.target and call.at not in ("page", "screenshot", "elements"):
        raise UsageError("`target` goes with `page`, `screenshot` and `elements`")
    context = recorder.context.on_app(call.app, None) if call.app else recorder.context
    if call.at in _JOURNALS:
        return await _journal(context, call)
    if call.at == "case":
        lines = _recorded(recorder)
    elif call.at == "health":
        lines = await _health(recorder)
    else:
        try:
            seconds = generous_limit(context, _SECONDS)
            seen = await bounded(_view_of(context)(context, call), seconds, lambda: Failure("no answer in time"))
        except Exception as error:
            if not (isinstance(error, Failure) or is_playwright_error(error)):
                raise
            cause = error if isinstance(error, Failure) else playwright_message(error)
            raise Failure(f"{cause}" + "; call `open` to start again" * ended_by_itself(context.hosted)) from None
        if isinstance(seen, bytes):
            return ToolReply(
                text="A picture proves nothing: `check` what matters.", image=base64.b64encode(seen).decode()
            )
        lines = seen
    return ToolReply(text=paged([recorder.draft.redactor.text(line) for line in lines], call.cursor))


def _view_of(context: RunContext) -> Callable[[RunContext, tools.LookCall], Awaitable[list[str] | bytes]]:
    if context.app_takes("screen"):
        return _screen
    if context.app_takes("window") or not context.hosted:
        return _window
    raise UsageError("this app has no window; `look` at its `messages` or its `log`")


async def _screen(context: RunContext, call: tools.LookCall) -> list[str] | bytes:
    if call.target or call.at not in ("page", "screenshot"):
        raise UsageError("this app has a screen, and no windows or elements; `look` at its `page` or a `screenshot`")
    await (app := context.screen_app).frames.drawn()
    return app.picture() if call.at == "screenshot" else app.screen_lines()


async def _window(context: RunContext, call: tools.LookCall) -> list[str] | bytes:
    app = context.window_app
    if call.at == "windows":
        return [as_json(window) for window in await app.windows.listed()]
    target = read_target(read_value(call.target), context) if call.target else WHOLE_PAGE
    if call.at == "elements":
        if not call.target:
            raise UsageError("give a `target`, such as {css: button}")

        async def sketches() -> list[str]:
            if not (found := await read_elements(target, "sketch", context)):
                raise not_one(target, 0, context)
            return found

        return await until(context.changes, sketches, lambda: _APPEAR_SECONDS)
    page, locator = await until(context.changes, lambda: locate_one(target, context), lambda: _APPEAR_SECONDS)
    if call.at == "screenshot":
        return await app.camera.picture(page, None if target.is_window else locator, steady=True)
    others = f", one of {len(app.pages)}; `look` at `windows`" if len(app.pages) > 1 else ""
    head = f"Window {as_json(await page.title())} {shortened(page.url, 200)}{others}"
    sight = await sight_around(target, context)
    head += f"; nobody sees this, as it is {sight.unseen}" if sight.unseen else ""
    head += "".join(f"; {view['name']} lies over it" for view in sight.views)
    return [head, *await snapshot(page, locator, app.spec.testid_attribute)]


async def _journal(context: RunContext, call: tools.LookCall) -> ToolReply:
    evidence, name = context.hosted.evidence if context.hosted else context.parts.now.evidence, _JOURNALS[call.at]
    if context.hosted:
        await _condition(context.hosted)  # so that what was logged a moment ago has arrived
    if call.at == "native":
        _ = context.window_app.events.native  # journals what the stand-ins caught
    reply = read_file(evidence.folder / name, call.cursor, growing=True)
    if evidence.size(name) >= HEAD_BYTES:
        reply.text += f"\n[this stops at {HEAD_BYTES // 2**20} MB; for the latest, `do` the step `{call.at}:`]"
    return reply


async def _condition(hosted: HostedApp) -> str:
    if not hosted.is_in_use:
        return "stopped" if hosted.app else "not started"
    if not hosted.is_running and hosted.app:
        return f"{hosted.app.how_it_ended}; call `open` to start again"
    try:
        await hosted.settle()
    except Failure:
        return "frozen"
    return "running"


def _recorded(recorder: Recorder) -> list[str]:
    return [
        f"{number}. " + "\n   ".join(dump(entry.data).splitlines())
        for number, entry in enumerate(recorder.draft.entries, 1)
    ]


async def _health(recorder: Recorder) -> list[str]:
    context, entries = recorder.context, recorder.draft.entries
    lines = [f"{f'app {it.name}' if it.name else 'app'}: {await _condition(it)}" for it in context.apps] or [
        "app: none"
    ]
    await recorder.alarm()

    def logged(journal: str, wanted: Callable[[dict[str, Any]], Any]) -> list[str]:
        found = ((app.name, it) for app in context.apps for it in read_journal(app.evidence.folder / journal))
        return [about_app(name, entry["summary"]) for name, entry in found if wanted(entry)]

    findings = {
        "failures of the app or a fixture": recorder.live.troubles,
        "console errors": logged("console.jsonl", lambda it: it.get("level") == "error"),
        "failed requests": logged("network.jsonl", lambda it: it.get("failure") or (it.get("status") or 0) >= 400),
    }
    for title, found in findings.items():
        lines += [f"{title}: {len(found)}", *(f"  {shortened(text, 300)}" for text in found[-_LATEST:])]
    for name, fixture in context.fixtures.running.items():
        counts = [f"{len(value)} {key}" for key, value in fixture.view().items() if isinstance(value, list)]
        lines.append(f"fixture {name}: {', '.join(counts) or 'up'}")
    checks = sum(entry.is_check for entry in entries)
    return [*lines, f"recorded: {len(entries) - checks} steps, {checks} checks"]
