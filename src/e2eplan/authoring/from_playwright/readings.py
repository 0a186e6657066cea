"""Turns what a test reads from the app and from files into probes."""

import json
from collections.abc import Iterator
from typing import Any

from e2eplan.authoring.from_playwright.element_checks import ElementChecks
from e2eplan.authoring.from_playwright.journal import UNDEFINED, Entry, Unconvertible, is_json
from e2eplan.authoring.from_playwright.locators import Keys, Targets, window_of
from e2eplan.authoring.from_playwright.texts import call_of, pick_of, squeezed
from e2eplan.authoring.from_playwright.value_checks import Source
from e2eplan.authoring.scaffold.web_servers import arguments_of
from e2eplan.steps.files.formats import format_of

_STATES = {
    f"is{state}": f"toBe{state}" for state in ("Visible", "Hidden", "Enabled", "Disabled", "Checked", "Editable")
}
_COUNTED = ("count", "all", "$$", "elementHandles")
_TEXTS = ("textContent", "innerText", "allTextContents", "allInnerTexts")
_OF_THE_PAGE = {"title": "document.title", "url": "location.href"}
_EVALUATES = ("evaluate", "$eval", "evaluateAll", "$$eval")
_READS = (*_STATES, *_COUNTED, *_TEXTS, *_OF_THE_PAGE, *_EVALUATES)
_READS += ("$", "inputValue", "getAttribute", "innerHTML", "boundingBox", "windows")


def is_read(entry: Entry) -> bool:
    return entry.kind in ("file", "command", "request") or (entry.kind == "call" and entry.method in _READS)


def value_of(read: Entry) -> Any:
    if read.method in (*_COUNTED[1:], "windows"):
        return len(read.value)
    return read.value is not None if read.method == "$" else read.value


def acts(read: Entry) -> bool:
    """Whether it must run, and only once, whatever becomes of its value."""
    if read.method not in _EVALUATES:
        return read.kind in ("command", "request")
    return read.value == UNDEFINED or not any(its.poll for its in read.tries)


class ReadingSteps:
    def __init__(self, targets: Targets, checks: ElementChecks) -> None:
        self._targets = targets
        self._checks = checks

    def code(self, entry: Entry, verb: str) -> Keys:
        function, *given = entry.args
        if entry.method in ("evaluateAll", "$$eval"):
            found = f"[...document.querySelectorAll({json.dumps(self._targets.as_css(entry))})]"
            return {verb: call_of(function, found, given=given), **window_of(entry)}
        if entry.chain:
            return {verb: call_of(function, "element", given=given), "at": self._targets.one(entry)}
        if entry.on == "ElectronApplication":
            return {verb: call_of(function, "electron", given=given), "process": "main"}
        if entry.on != "Page":
            raise Unconvertible(f"no step runs code on a {entry.on}")
        return {verb: call_of(function, given=given), **window_of(entry)}

    def steps(self, read: Entry, sources: list[Source]) -> Iterator[tuple[Keys, Source | None]]:
        """Each with the source that it checks."""
        checked = [(source, check) for source in sources for check in self._checks_of(source)]
        if acts(read):
            makers = {"command": self._command, "request": self._request}
            step = makers[read.kind](read) if read.kind in makers else self.code(read, "eval")
            step |= {"at_rest": True} if checked and "eval" in step and not read.tries else {}
            if len(checked) != 1 or "save" in checked[0][1]:
                yield step | ({"save": f"result_{read.start}"} if checked else {}), None
                step = {"expr": f"result_{read.start}"}
            for source, check in checked:
                pick = pick_of(*["stdout"] * (read.kind == "command"), *source.keys)
                yield step | ({"pick": pick} if pick else {}) | check, source
        else:
            for source, check in checked:
                yield self._probe(read, source, check), source

    def _checks_of(self, source: Source) -> list[Keys]:
        is_exact = source.read.method in (*_STATES, "$")
        is_unused = not (source.checks or source.save)
        pins = [source.as_it_was()] if source.is_pinned or is_exact or is_unused else []
        checks = pins if is_exact else [*source.checks, *(pin for pin in pins if pin not in source.checks)]
        if source.save:
            return [(checks[0] if checks else {}) | {"save": source.save}, *checks[1:]]
        return checks

    def _probe(self, read: Entry, source: Source, check: Keys) -> Keys:
        checks, method, pick = self._checks, read.method, {"pick": pick_of(*source.keys)} if source.keys else {}
        if read.kind == "file":
            check = {"exists": read.value} if isinstance(read.value, bool) else check
            return self._of_file(read, source) | pick | check
        if method in _STATES or method == "$":
            return checks.of_state(read, _STATES.get(method, "toBeAttached"), holds=source.value)
        if method in _COUNTED:
            return checks.count(read) | check
        if method in _OF_THE_PAGE:
            return {"state": _OF_THE_PAGE[method], **window_of(read)} | check
        if method in _EVALUATES:
            return self.code(read, "state") | pick | check
        match method:
            case "textContent" | "innerText":
                as_shown = {"equals": squeezed(source.value)} if check == {"equals": source.value} else check
                probe = checks.of_text(read, as_shown, f"element.{method}")
                return probe | (as_shown if "text" in probe else check)
            case "allTextContents" | "allInnerTexts":
                probe, texts = checks.of_texts(read)
                return probe | (check if texts == read.value else {"equals": texts})
            case "getAttribute":
                is_absent = read.value is None
                return checks.of_attribute(read, read.args[0], None if is_absent else check, negated=is_absent)
            case "innerHTML":
                return checks.state(read, "element.innerHTML") | check
            case "windows":
                return {"state": "electron.BrowserWindow.getAllWindows().length", "process": "main"} | check
        return {"value" if method == "inputValue" else "box": self._targets.one(read)} | pick | check

    def _of_file(self, read: Entry, source: Source) -> Keys:
        if read.method == "readdir" and read.value is not False:
            recursive = ", {recursive: true}" if read.options.get("recursive") else ""
            return {"state": f"require('fs').readdirSync({json.dumps(str(read.file))}{recursive})", "process": "main"}
        if read.state == "folder":
            return {"tree": str(read.file)}
        wanted = source.format or "text"
        is_implied = wanted == (format_of(read.file) or "text") or read.state == "gone"
        return {"file": str(read.file)} | ({} if is_implied else {"as": wanted})

    def _request(self, entry: Entry) -> Keys:
        address, options, *_ = *(it for it in entry.args if it != UNDEFINED), {}
        if not (isinstance(address, str) and is_json(options) and isinstance(options.get("body", ""), str)):
            raise Unconvertible("a `request` takes its address, its headers and its body as text")
        step = {"request": f"{options.get('method', 'GET').upper()} {address}"}
        step |= {key: options[key] for key in ("headers", "body") if options.get(key)}
        return step | ({"status": entry.code} if entry.code >= 400 else {})

    def _command(self, entry: Entry) -> Keys:
        first, *rest = entry.args
        options = next((it for it in rest if isinstance(it, dict) and "$function" not in it), {})
        words = [first, *next((it for it in rest if isinstance(it, list)), [])]
        has_shell = entry.method in ("exec", "execSync") or options.get("shell")
        step: Keys = {"run": arguments_of(" ".join(words)) if has_shell else words}
        step |= {"cwd": options.get("cwd", str(entry.file))} | ({"exits": entry.code} if entry.code else {})
        return step | ({"stdin": options["input"]} if "input" in options else {})
