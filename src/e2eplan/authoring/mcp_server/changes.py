"""What has changed in the open app since it was last asked: on its pages, in the traffic and in the logs."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from e2eplan.authoring.mcp_server.evidence import lines_in
from e2eplan.authoring.mcp_server.views import in_time, page_of
from e2eplan.authoring.recording.snapshot import Line, with_targets
from e2eplan.base.errors import Failure, about_app
from e2eplan.evidence.writer import HEAD_BYTES, file_name
from e2eplan.language.compare import shortened
from e2eplan.session.context import RunContext

_ADDED, _REMOVED, _ENTRIES, _CHARACTERS = 50, 10, 8, 400
_JOURNALS = ("network", "proxy", "messages", "native", "console")
_NO_NEWS = ("GET file:", "GET data:", "GET blob:", "warning: %cElectron Security Warning")


def _cut(lines: list[str], most: int, cure: str) -> list[str]:
    more = [f"[{len(lines) - most} more: {cure}]"] if len(lines) > most else []
    return [*(shortened(line, _CHARACTERS) for line in lines[:most]), *more]


def _is_news(entry: dict[str, Any]) -> bool:
    return bool(entry.get("failure")) or not entry.get("summary", "").startswith(_NO_NEWS)


def _bare(text: str) -> str:
    return text.strip().removeprefix("- ")


class AppChanges:
    def __init__(self) -> None:
        self._pages: dict[str | None, list[Line]] = {}
        self._told: dict[Path, int] = {}  # how many of a journal's entries

    async def on_pages(self, context: RunContext) -> list[str]:
        """The first time, that is the whole page."""
        lines = []
        for hosted in context.apps:
            if hosted.is_running and hosted.app and "display" in hosted.app.spec.takes:
                inner = context.on_app(hosted.name, None) if hosted.name else context
                try:
                    lines += await in_time(inner, self._of_page(inner, hosted.name))
                except Failure as failure:
                    lines.append(about_app(hosted.name, f"the page could not be read: {failure.message}"))
        return lines

    async def _of_page(self, context: RunContext, app: str | None) -> list[str]:
        before, now = self._pages.get(app), await page_of(context)
        self._pages[app] = now
        if before is None:
            return [about_app(app, "page:"), *await with_targets(now, context)]
        # The focus moves with nearly each step, and is no news.
        old, new = ([_bare(line.text).replace(" [active]", "") for line in it] for it in (before, now))
        changes = [it for it in difflib.SequenceMatcher(None, old, new, False).get_opcodes() if it[0] != "equal"]
        gone = [f"- {text}" for _, first, last, *_ in changes for text in old[first:last]]
        came = [line for *_, first, last in changes for line in now[first:last]]
        added = [f"+ {_bare(text)}" for text in await with_targets(came, context)]
        lines = [*_cut(gone, _REMOVED, "also gone"), *_cut(added, _ADDED, "`look` at the page")]
        return [about_app(app, "page:"), *(f"  {line}" for line in lines)] if lines else []

    def in_journals(self, context: RunContext) -> list[str]:
        lines, of_pages = [], tuple[str, ...]()
        for title, path, step in _journals(context):
            entries = [line for line in lines_in(path, is_wanted=_is_news) if line.strip()]
            told, cure = self._told.get(path, 0), f"`do` the step `{step}`"
            self._told[path] = len(entries)
            # A page's request passes the proxy too.
            new = [it for it in entries[told:] if not (path.stem == "proxy" and it.endswith(of_pages))]
            of_pages = tuple(entries) if path.stem == "network" else of_pages
            answered = {it.partition(" → ")[0] for it in new if " → " in it}
            new = _cut([it for it in new if it not in answered], _ENTRIES, cure)
            new += [f"[no more fits in here: {cure}]"] if path.exists() and path.stat().st_size >= HEAD_BYTES else []
            lines += [f"{title}:", *(f"  {line}" for line in new)] if new else []
        return lines


def _journals(context: RunContext) -> Iterator[tuple[str, Path, str]]:
    """Each one's title, its file, and the step that reads all of it."""
    for name in context.fixtures.running:
        path = context.parts.now.evidence.folder / f"fixtures/{file_name(name)}.jsonl"
        yield f"fixture {name}", path, f"fixture: {name}"
    for app in context.apps:
        for name in _JOURNALS:
            step = "{network: , process: all}" if name == "proxy" else f"{name}:"
            yield about_app(app.name, name), app.evidence.folder / f"{name}.jsonl", step
        yield about_app(app.name, "log"), app.evidence.folder / "app.log", "log:"
