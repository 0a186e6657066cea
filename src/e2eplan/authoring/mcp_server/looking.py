"""The `look` tool: shows the open app, and changes nothing."""

from collections.abc import Callable
from typing import Any

from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.evidence import read_file
from e2eplan.authoring.mcp_server.recorder import Recorder
from e2eplan.authoring.mcp_server.reply import ToolReply, paged, picture
from e2eplan.authoring.mcp_server.views import APPEAR_SECONDS, found, in_time, page_of
from e2eplan.authoring.recording.live_case import ended_by_itself
from e2eplan.authoring.recording.snapshot import with_targets
from e2eplan.authoring.recording.targets.naming import read_target
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.base.errors import Failure, UsageError, about_app
from e2eplan.evidence.reader import read_journal
from e2eplan.evidence.writer import HEAD_BYTES
from e2eplan.language.compare import shortened
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.session.hosted_app import HostedApp
from e2eplan.steps.core.waiting import until
from e2eplan.steps.targets.reading import not_one, read_elements
from e2eplan.steps.targets.target import WHOLE_PAGE

_JOURNALS = {"log": "app.log"} | {name: f"{name}.jsonl" for name in ("console", "network", "native", "messages")}
_LATEST = 3


async def look(recorder: Recorder, call: tools.LookCall) -> ToolReply:
    if call.target and call.at not in ("page", "screenshot", "elements"):
        raise UsageError("`target` goes with `page`, `screenshot` and `elements`")
    context = recorder.live.context_of(call.app)
    if call.at in _JOURNALS:
        return await _journal(context, call)
    if call.at == "case":
        lines = _recorded(recorder)
    elif call.at == "health":
        lines = await _health(recorder)
    else:
        try:
            seen = await in_time(context, _seen(context, call))
        except Failure as error:
            raise Failure(f"{error}" + "; call `open` to start again" * ended_by_itself(context.hosted)) from None
        if isinstance(seen, bytes):
            return picture("A picture proves nothing: `check` what matters.", seen)
        lines = seen
    return ToolReply(text=paged([recorder.draft.redactor.text(line) for line in lines], call.cursor))


async def _seen(context: RunContext, call: tools.LookCall) -> list[str] | bytes:
    if context.app_takes("screen"):
        if call.target or call.at not in ("page", "screenshot"):
            raise UsageError(
                "this app has a screen, and no windows or elements; `look` at its `page` or a `screenshot`"
            )
        lines = await page_of(context)
        return context.screen_app.picture() if call.at == "screenshot" else [line.text for line in lines]
    if context.hosted and not context.app_takes("window"):
        raise UsageError("this app has no window; `look` at its `messages` or its `log`")
    app = context.window_app
    if call.at == "windows":
        return [as_json(window) for window in await app.windows.listed()]
    target = read_target(read_value(call.target), context) if call.target else WHOLE_PAGE
    if call.at == "elements":
        if not call.target:
            raise UsageError("give a `target`, such as {css: button}")

        async def sketches() -> list[str]:
            if not (sketched := await read_elements(target, "sketch", context)):
                raise not_one(target, 0, context)
            return sketched

        return await until(context.changes, sketches, lambda: APPEAR_SECONDS)
    if call.at == "screenshot":
        page, locator = await found(context, target)
        return await app.camera.picture(page, None if target.is_window else locator, steady=True)
    lines = await page_of(context, target)
    return [*(line.text for line in lines[: call.cursor]), *await with_targets(lines[call.cursor :], context)]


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
    apps = [f"{f'app {it.name}' if it.name else 'app'}: {await _condition(it)}" for it in context.apps]
    lines = apps or ["app: none"]
    await recorder.alarm()

    def logged(journal: str, wanted: Callable[[dict[str, Any]], Any]) -> list[str]:
        every = ((app.name, it) for app in context.apps for it in read_journal(app.evidence.folder / journal))
        return [about_app(name, entry["summary"]) for name, entry in every if wanted(entry)]

    findings = {
        "failures of the app or a fixture": recorder.live.troubles,
        "console errors": logged("console.jsonl", lambda it: it.get("level") == "error"),
        "failed requests": logged("network.jsonl", lambda it: it.get("failure") or (it.get("status") or 0) >= 400),
    }
    for title, texts in findings.items():
        lines += [f"{title}: {len(texts)}", *(f"  {shortened(text, 300)}" for text in texts[-_LATEST:])]
    for name, fixture in context.fixtures.running.items():
        counts = [f"{len(value)} {key}" for key, value in fixture.view().items() if isinstance(value, list)]
        lines.append(f"fixture {name}: {', '.join(counts) or 'up'}")
    checks = sum(entry.is_check for entry in entries)
    return [*lines, f"recorded: {len(entries) - checks} steps, {checks} checks"]
