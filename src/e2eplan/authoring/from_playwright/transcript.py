"""Turns one test's entries into a flat list of steps."""

import re
from dataclasses import dataclass
from pathlib import Path

from e2eplan.authoring.from_playwright.actions import Actions
from e2eplan.authoring.from_playwright.changes import Changes
from e2eplan.authoring.from_playwright.element_checks import ElementChecks
from e2eplan.authoring.from_playwright.journal import Entry, Frame, Recording, Test, Unconvertible
from e2eplan.authoring.from_playwright.launches import Launches, PlannedApp
from e2eplan.authoring.from_playwright.locators import Keys, Targets
from e2eplan.authoring.from_playwright.ordering import in_order, is_action
from e2eplan.authoring.from_playwright.readings import ReadingSteps, is_read, value_of
from e2eplan.authoring.from_playwright.texts import escaped
from e2eplan.authoring.from_playwright.times import with_any_time
from e2eplan.authoring.from_playwright.value_checks import Readings
from e2eplan.base.source import shown_path
from e2eplan.steps.core.step import Probe, kind_of_step

USUAL_MS = 5000
_SLOW_MS = 1500
_WAITS = ("waitFor", "waitForSelector", "elementHandle")
_LISTENS = ("on", "once", "addListener")
_NEED_NO_STEP = re.compile(
    r"firstWindow|context|pages|process|video|screenshot|highlight|dispose|waitForLoadState|setDefault\w+|viewportSize"
)
_AWAITED_ANYWAY = ("window", "close", "load", "domcontentloaded", "filechooser", "dialog")
_OFTEN_ONLY_NAMES = ("windows", "url", "title")  # of a window that the test looks for
_LOGS = re.compile(r"console\.|\.write\(")
_KEEPS = re.compile(r"\.(push|add|set)\(|expect|assert|throw|\+\+|(?<!const )(?<!let )\b\w+ \+?= ")
_CLOSES = re.compile(r"\.(close|quit|exit|destroy)\(")


@dataclass(eq=False)
class Item:
    entry: Entry
    step: Keys | str  # a sentence, for what a plan cannot say
    app: PlannedApp | None = None
    assertion: Entry | None = None  # the `expect` that it stands for
    is_pin: bool = False
    is_before_launch: bool = False

    @property
    def keys(self) -> Keys:
        return self.step if isinstance(self.step, dict) else {}

    @property
    def is_probe(self) -> bool:
        return issubclass(kind_of_step(self.keys) or object, Probe)


def duration(milliseconds: float) -> str:
    return f"{milliseconds / 1000:g}s" if milliseconds % 1000 == 0 else f"{round(milliseconds)}ms"


def _sentence(entry: Entry, why: object) -> str:
    where = f"{shown_path(entry.place.file)}:{entry.place.line}: {entry.line}" if entry.place else f"`{entry.method}`"
    return f"Not converted, as {why}. {where}"


def _glob_as_pattern(address: object) -> object:
    if not isinstance(address, str):
        return address
    return {"$pattern": ["^" + escaped(address).replace(r"\*\*", ".*").replace(r"\*", "[^/]*") + "$", ""]}


def _closes_the_app(entry: Entry | None) -> bool:
    return bool(entry and entry.method == "close" and entry.on in ("ElectronApplication", "BrowserContext"))


def _listens(entry: Entry) -> bool:
    """For more than to answer dialogs or to log."""
    if entry.method not in _LISTENS or entry.args[0] == "dialog":
        return False
    listener = entry.args[1].get("$function", "")
    return not _LOGS.search(listener) or bool(_KEEPS.search(listener))


def _learns_unseen(entry: Entry) -> bool:
    return _listens(entry) or entry.kind in ("clock", "unseen") or entry.method in ("stat", "lstat")


def _needs_no_step(entry: Entry) -> bool:
    is_awaited_anyway = entry.method == "waitForEvent" and entry.args[0] in _AWAITED_ANYWAY
    return is_awaited_anyway or entry.method in _LISTENS or bool(_NEED_NO_STEP.fullmatch(entry.method))


class Transcript:
    def __init__(self, test: Test, recording: Recording, launches: Launches, changes: Changes) -> None:
        self.items: list[Item] = []
        self._launches, self._changes = launches, changes
        self._targets = Targets(test.testid_attribute)
        self._checks, self._readings = ElementChecks(self._targets), Readings()
        self._reading_steps = ReadingSteps(self._targets, self._checks)
        self._actions = Actions(self._targets, recording.config_folder)
        self._expect_ms = recording.expect_timeout or USUAL_MS
        self._untied: dict[int, Unconvertible] = {}
        entries = in_order(test)
        self._tie_assertions(entries)
        for entry, following in zip(entries, [*entries[1:], None], strict=False):
            try:
                self._convert(entry, following)
            except Unconvertible as why:
                self._add(entry, _sentence(entry, why))
        for unseen in test.unseen:
            path = [Frame(file=unseen.file, line=unseen.line, name="")]
            entry = Entry(kind="unseen", start=0, end=0, began=unseen.began, ended=unseen.began, path=[*path])
            at = next((index for index, it in enumerate(self.items) if it.entry.began > unseen.began), len(self.items))
            self.items.insert(at, Item(entry, _sentence(entry, f"no step is like `{unseen.title}`")))

    def _tie_assertions(self, entries: list[Entry]) -> None:
        has_app, written = bool(self._launches.apps), set[Path]()
        for entry in entries:
            has_app |= entry.kind == "launch"
            if is_action(entry):
                written = written | {entry.file} if entry.kind == "change" else set()
            if is_read(entry) and not entry.failed:
                is_unchanged = not self._changes.is_in_sandbox(entry.file) and entry.modified < entries[0].began
                is_input = entry.kind == "file" and (is_unchanged or bool(written & {entry.file, *entry.file.parents}))
                is_optional = is_input or not has_app or entry.kind == "command" or entry.method in _OFTEN_ONLY_NAMES
                self._readings.add(entry, value_of(entry), is_optional=is_optional)
            if entry.kind == "part":
                self._readings.add_part(entry)
            elif _learns_unseen(entry):
                self._readings.add_unseen(entry)
            elif entry.kind == "expect" and not entry.on and entry.method != "toPass":
                try:
                    self._readings.tie(entry)
                except Unconvertible as why:
                    self._untied[entry.start] = why

    def _add(self, entry: Entry, step: Keys | str | None, assertion: Entry | None = None) -> None:
        if step is not None:
            item = Item(entry, step, self._launches.of(entry), assertion, is_before_launch=not self._launches.apps)
            item.app = item.app or (self._launches.running if item.keys.keys() & {"process", "windows"} else None)
            self.items.append(item)

    def _limit(self, entry: Entry) -> Keys:
        """An assertion keeps its time limit. Any other call may have none in Playwright, and gets what it needs."""
        given = None if is_read(entry) else entry.options.get("timeout") or entry.timeout
        if entry.failed:  # the test went on once that long had passed
            return {"stays": duration(given or self._expect_ms)}
        if entry.kind == "expect":
            given = given or self._expect_ms
        elif not given and entry.ended - entry.began > _SLOW_MS:
            given = max(30_000, round(3 * (entry.ended - entry.began), -3))
        is_usual = given == USUAL_MS or (is_action(entry) and (given or 0) < USUAL_MS)
        return {"within": duration(given)} if given and not is_usual else {}

    def _convert(self, entry: Entry, following: Entry | None) -> None:
        if entry.kind == "sleep" or entry.method == "waitForTimeout":
            if entry.args[0] and self._launches.running and not self._actions.is_dragging:
                stays = {"stays": duration(entry.args[0]), "note": "The test sleeps here."}
                self._add(entry, {"windows": None, "length": {"gte": 1}} | stays)
        elif entry.kind == "launch":
            self._add(entry, self._launches.start(entry))
        elif entry.kind == "change":
            for step in self._changes.steps(entry):
                self._add(entry, step)
        elif entry.kind == "unseen":
            raise Unconvertible(f"no step is like this `{entry.method}`")
        elif entry.kind == "expect":
            self._of_assertion(entry)
        elif is_read(entry):
            self._of_read(entry, following)
        elif entry.kind == "call":
            self._of_call(entry)

    def _of_assertion(self, entry: Entry) -> None:
        if why := self._untied.get(entry.start):
            raise why
        if entry.on and self._actions.is_dragging:
            raise Unconvertible("no probe can look during a `drag`")
        if entry.on:
            self._add(entry, self._checks.of_assertion(entry) | self._limit(entry), None if entry.failed else entry)

    def _of_read(self, entry: Entry, following: Entry | None) -> None:
        sources = self._readings.of(entry)
        is_part_of_closing = _closes_the_app(following) and _CLOSES.search(str(entry.args))
        if entry.failed and entry.kind == "request":
            raise Unconvertible("a `request` must be answered")
        if entry.failed or (is_part_of_closing and not any(it.asserted_by for it in sources)):
            return
        for step, source in self._reading_steps.steps(entry, sources):
            assertion = source.asserted_by if source else None
            if source and (source.is_pinned or not source.checks):
                step = with_any_time(step, entry, assertion)
            self._add(entry, step | self._limit(entry), assertion)
            is_exact = source and any(it.keys() & {"equals", "exists"} for it in source.checks)
            is_pinned = source and (source.is_pinned or entry.method == "boundingBox")
            self.items[-1].is_pin = bool(is_pinned and not is_exact)

    def _of_call(self, entry: Entry) -> None:
        first = next(iter(entry.args), None)
        if _closes_the_app(entry):
            self._add(entry, self._launches.stop(entry))
        elif entry.method in _WAITS:
            self._add(entry, self._checks.of_wait(entry) | self._limit(entry))
        elif entry.failed:
            if entry.chain and not entry.facts.links:  # the test went on, as there was no such element
                self._add(entry, {"hidden": self._targets.every(entry)})
        elif entry.method == "waitForFunction":
            step = self._reading_steps.code(entry, "state")
            self._add(entry, step | {"state": f"Boolean({step['state']})", "equals": True} | self._limit(entry))
        elif entry.method == "waitForURL" and "$function" not in str(first):
            address = entry.model_copy(update={"method": "toHaveURL", "args": [_glob_as_pattern(first)]})
            self._add(entry, self._checks.of_assertion(address) | self._limit(entry))
        elif entry.on in ("FileChooser", "Dialog"):
            self._of_reply(entry)
        elif _listens(entry) and first not in ("pageerror", "crash", "window", "close"):  # a case sees to these itself
            raise Unconvertible("no step listens for events")
        elif not _needs_no_step(entry):
            action = self._actions.step(entry)
            self._add(entry, action and action | self._limit(entry))

    def _of_reply(self, entry: Entry) -> None:
        """It belongs to the action that has opened the chooser or the dialog."""
        cause = next((item for item in reversed(self.items) if item.keys and not item.is_probe), None)
        if cause and entry.method == "setFiles" and "click" in cause.keys:
            cause.step = {"upload": cause.keys["click"], "with": self._actions.files(entry.args[0])}
        elif cause and entry.method in ("accept", "dismiss"):
            reply = entry.args[0] if entry.args else entry.method == "accept"
            answer = {"answer": entry.value} | ({} if entry.value == "alert" else {"with": reply})
            self.items.insert(self.items.index(cause), Item(cause.entry, answer, cause.app))
        elif entry.method in ("setFiles", "accept", "dismiss"):
            raise Unconvertible("no click before it has opened this")
