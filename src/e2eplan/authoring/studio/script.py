"""The open case: the entries that have run, and those that are still ahead."""

import difflib
import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from e2eplan.authoring.recording.differences import same
from e2eplan.authoring.recording.draft import Draft, secrets_in
from e2eplan.authoring.recording.entries import Entry
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.authoring.studio.messages import Kept, KeptEntries
from e2eplan.base.errors import UsageError
from e2eplan.base.source import plain_data, shown_path
from e2eplan.base.spec import as_list
from e2eplan.evidence.redact import Redactor
from e2eplan.language.compare import shortened
from e2eplan.plan.plans import Case
from e2eplan.steps.core.step import STEPS, kind_of_step, verbs_in
from e2eplan.steps.engine.phrases import OTHERWISE
from e2eplan.steps.engine.wording import check_in_words, in_words


def read_entry(text: str) -> Entry:
    """A step or a claim as it was typed. A lone verb needs no colon."""
    data = read_value(text)
    data = data[0] if isinstance(data, list) and len(data) == 1 else data
    data = {data: None} if isinstance(data, str) and data in STEPS else data
    if not isinstance(data, dict):
        raise UsageError("write one step, such as `click: {text: Save}`, or a claim with `that` and `expect`")
    return Entry(data, "that" in data and not verbs_in(data))


def read_entries(kept: KeptEntries) -> list[Entry]:
    return [Entry(read_value(text), is_check, doubt=doubt) for text, is_check, doubt in kept]


class EditedCase:
    def __init__(self, kept: Kept, redactor: Redactor) -> None:
        self.done: list[Entry] = []
        self.values: dict[int, str] = {}  # what each entry yielded, by its number
        self.outdated: set[int] = set()  # entries that ran before they, or something above them, changed
        self._taken_out: set[str] = set()  # the texts of those that had run by then
        self._app, self._secrets = kept.app, set(kept.secrets)
        try:
            self._read(redactor, kept.plan, kept.case)
        except UsageError:
            if kept.entries is None or not kept.case:
                raise
            self._read(redactor, kept.plan, "")  # the case has left its file, and the changes to it must not be lost
        self.ahead = list(self.draft.entries)
        if kept.entries is not None:
            self.ahead = read_entries(kept.entries)
            self.draft.original = read_value(kept.original) if kept.original and self.draft.original else None
            self.draft.case = self.case()

    def _read(self, redactor: Redactor, plan: str, case: str) -> None:
        self.draft = Draft(redactor, plan, self._app, None, {}, case)
        self.draft.new_secrets = self._secrets
        self._plan, self._case, self._saved = plan, case, [entry.data for entry in self.draft.entries]
        for name in self._secrets:
            redactor.add(os.environ[name])

    @property
    def entries(self) -> list[Entry]:
        return [*self.done, *self.ahead]

    @property
    def is_saved(self) -> bool:
        return same([entry.data for entry in self.entries], self._saved)

    def case(self, entries: list[Entry] | None = None, reads: frozenset[int] = frozenset()) -> Case:
        return self.draft.case_of(self.entries if entries is None else entries, reads)

    def place_of(self, number: int) -> int:
        for index, entry in enumerate(self.entries):
            if entry.number == number:
                return index
        raise UsageError("that step is no longer in the case")

    def arrange(self, entries: list[Entry], done: int) -> None:
        kept = itertools.takewhile(lambda pair: pair[0] is pair[1], zip(self.done, entries, strict=False))
        self.outdated |= {entry.number for entry in entries[len(list(kept)) : done]}
        self._taken_out |= {dump(entry.data) for entry in self.done if entry not in entries}
        self.done[:], self.ahead[:] = entries[:done], entries[done:]

    def remove(self, number: int) -> None:
        entries, index, done = self.entries, self.place_of(number), len(self.done)
        self.arrange([*entries[:index], *entries[index + 1 :]], done - (index < done))

    def move(self, number: int, by: Literal[-1, 1]) -> None:
        entries, index = self.entries, self.place_of(number)
        if 0 <= index + by < len(entries):
            entries.insert(index + by, entries.pop(index))
            self.arrange(entries, len(self.done))

    def restore(self, kept: KeptEntries) -> None:
        self.become(read_entries(kept))

    def become(self, entries: list[Entry]) -> None:
        """Those that are as before stay what they were, and so does the place at which the case stands."""
        old, done = self.entries, 0
        before, after = ([dump(entry.data) for entry in version] for version in (old, entries))
        for kind, start, end, first, last in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind == "equal":
                entries[first:last] = old[start:end]
            if start < len(self.done):
                done = last if end <= len(self.done) else min(last, first + len(self.done) - start)
            elif kind == "insert" and start == len(self.done) and self._taken_out.issuperset(after[first:last]):
                done = last
        self.arrange(entries, done)

    def catch_up(self) -> None:
        """With what was changed in the files meanwhile, such as a flow. The person's unsaved steps stay."""
        was_saved, original = self.is_saved, self.draft.original
        with suppress(UsageError):  # the case has left its file, which saving will say
            self._read(self.draft.redactor, self._plan, self._case)
        if not was_saved:
            self.draft.original = original
        elif not same(original, self.draft.original):
            self.become(list(self.draft.entries))
        self._saved = [entry.data for entry in self.entries] if was_saved else self._saved

    def is_passed_over(self, entry: Entry) -> bool:
        return entry.is_check and ("expect" not in entry.data or self.draft.layout.is_judged_by_a_step(entry))

    def name_secret(self, suggested: str, value: str) -> str:
        """A name for a password that is being typed. No other variable's name is taken, nor one that a step needs."""
        in_use = secrets_in([entry.data for entry in [*self.done[:-1], *self.ahead]])
        known = {name for name in [*self._secrets, *self.draft.case.plan.secrets] if os.environ[name] == value}
        names = (suggested if number == 1 else f"{suggested}_{number}" for number in range(1, 1000))
        free = (name for name in names if name not in in_use and (name in self._secrets or name not in os.environ))
        self._secrets.add(name := min(known) if known else next(free))
        os.environ[name] = value
        return name

    def save(self, words: dict[str, str], plan: str, sandbox: Path) -> dict[str, Any]:
        if not any(entry.is_unwritten or (entry.is_check and "expect" in entry.data) for entry in self.entries):
            raise UsageError("a case with no claim proves nothing; choose Claim, and point at what must be true")
        secrets = self.draft.case.plan.secrets | {name: os.environ[name] for name in self._secrets}
        path = self.draft.save(words, self.entries, plan, secrets, sandbox)
        same_case = self.draft.original is not None and self.draft.original["id"] == words["id"]
        cell = self._case.removeprefix(str(self.draft.original["id"])) if self.draft.original else ""
        self._app = ""
        self._read(self.draft.redactor, str(path), self._case if same_case else words["id"] + cell)
        self._saved = [entry.data for entry in self.entries]
        used = sorted(self._secrets & secrets_in(self._saved))
        return {
            "plan": shown_path(path),
            "key": self.draft.case.key,
            "secrets": used,
            "todo": any(entry.is_unwritten for entry in self.entries),
        }

    def kept_entries(self) -> KeptEntries:
        return [(dump(entry.data), entry.is_check, entry.doubt) for entry in self.entries]

    def kept(self) -> Kept:
        kept = Kept(plan=self._plan, case=self._case, app=self._app, secrets=sorted(self._secrets))
        if not self.is_saved:
            kept.entries = self.kept_entries()
            kept.original = dump(self.draft.original) if self.draft.original else None
        return kept

    def shown(self) -> dict[str, Any]:
        original = plain_data(self.draft.original) or {}
        return {
            "plan": shown_path(self.draft.path) if self._plan else "",
            "key": self.draft.case.key if original else None,
            **{key: str(original.get(key, "")) for key in ("id", "what", "why")},
            "sentences": [str(sentence) for sentence in self.draft.layout.sentences],
            "rows": list(map(self._row, self.entries)),
            "done": len(self.done),
            "saved": self.is_saved,
        }

    def _row(self, entry: Entry) -> dict[str, Any]:
        data = read_value(text := dump(entry.data))  # as a plan reads it, which knows an expression from text
        return {
            "number": entry.number,
            "text": text.rstrip("\n"),
            "words": str(data["that"]) if entry.is_check else in_words(data),
            "claim": entry.is_check,
            "checks": list(_lines(data.get("expect"), check_in_words) if entry.is_check else _inside(data, in_words)),
            "doubt": entry.doubt,
            "unwritten": entry.is_unwritten,
            "outdated": entry.number in self.outdated,
            "passed_over": self.is_passed_over(entry),
            "value": shortened(self.values.get(entry.number, ""), 300),
        }


def _lines(steps: Any, worded: Callable[[Any], str]) -> Iterator[str]:
    for step in as_list(steps):
        yield worded(step)
        yield from _inside(step, worded)


def _inside(step: Any, worded: Callable[[Any], str]) -> Iterator[str]:
    """The steps that a step holds, with a dot for each level."""
    kind = kind_of_step(step) if isinstance(step, dict) else None
    for key in filter(step.__contains__, kind.keys_of_steps) if kind else ():
        yield from [OTHERWISE] * (key == "else")
        yield from (f"· {line}" for line in _lines(step[key], worded))
