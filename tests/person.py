"""A person at an open app, who has only a mouse and keys. `recording` saves what they did as a plan."""

import asyncio
import json
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from e2eplan.authoring.recording.claims import about_element, about_traffic
from e2eplan.authoring.recording.draft import Draft, secrets_in
from e2eplan.authoring.recording.entries import Entry, Layout
from e2eplan.authoring.recording.input.capture import Capture
from e2eplan.authoring.recording.input.events import Key, Mouse, Text
from e2eplan.authoring.recording.live_case import LiveCase
from e2eplan.authoring.recording.yaml_text import dump, read_value
from e2eplan.base.source import plain_data
from e2eplan.evidence.redact import Redactor

PASSWORD = "xyzzy-sesame42"


class Person:
    def __init__(self, live, draft):
        self._draft, self.app = draft, {}
        self.live, self.context, self.page = live, live.context, live.context.page
        self.entries, self.told, self.secrets = [], [], {}
        self.capture = Capture(self.entries, lambda: None, self._secret, self.told.append)
        self.capture.transcript.recording = True
        self._seen = 0

    def _secret(self, name, value):
        taken = secrets_in([entry.data for entry in self.entries[:-1]])
        name = next(it for it in (name, f"{name}_2", f"{name}_3") if it not in taken)
        self.secrets[name] = self.context.scope.shared["secrets"][name] = value
        return f"${{{{ secrets.{name} }}}}"

    def steps(self):
        """Those since the last call."""
        new, self._seen = self.entries[self._seen :], len(self.entries)
        return [plain_data(entry.data) for entry in new if not entry.is_check]

    def turn_to(self, app):
        self.context = self.context.on_app(app, None)
        self.page, self.app = self.context.page, {"app": app}

    def expect(self, probe, that="It has been done."):
        self.entries.append(Entry({"that": that, "expect": [probe | self.app]}, True))

    async def run(self, text):
        """Steps that are typed."""
        typed = [Entry(step) for step in read_value(text)]
        case = self._draft.extended(typed)
        assert not (failed := await self.live.attempt(case, case.spec.how)), failed
        self.entries += typed

    async def send(self, *events):
        for event in events:
            await self.capture.input(self.context, self.page, event)

    async def point(self, where):
        """A point, a selector or a locator."""
        if isinstance(where, tuple):
            return where
        box = await (self.page.locator(where) if isinstance(where, str) else where).bounding_box()
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    async def move(self, where):
        x, y = await self.point(where)
        await self.send(Mouse(kind="move", x=x, y=y))
        return x, y

    async def click(self, where, times=1, **options):
        x, y = await self.move(where)
        for clicks in range(1, times + 1):
            await self.send(*(Mouse(kind=kind, x=x, y=y, clicks=clicks, **options) for kind in ("down", "up")))

    async def drag(self, start, *places, rest=None):
        x, y = await self.move(start)
        await self.send(Mouse(kind="down", x=x, y=y))
        for place in (*places, places[-1]):
            x, y = await self.move(place)
        if rest:
            await rest()
        await self.send(Mouse(kind="up", x=x, y=y))

    async def press(self, *keys, modifiers=()):
        for key in keys:
            await self.send(*(Key(kind=kind, key=key, modifiers=list(modifiers)) for kind in ("down", "up")))

    async def paste(self, text):
        await self.send(Text(text=text))

    async def until(self, holds):
        async with asyncio.timeout(30):
            while not (found := holds()):
                await asyncio.sleep(0.01)
        return found

    async def answer(self, reply):
        question = (await self.until(lambda: self.capture.questions.open))[0]
        await self.capture.answer(question.id, reply)
        return question

    def _claim(self, offers):
        self.offers = offers
        for offer in offers:
            self.entries += [*map(Entry, offer.before), Entry({"that": offer.that, "expect": offer.expect}, True)]
        return [offer.that for offer in offers]

    async def claim(self, where):
        """Takes every offer."""
        return self._claim(await about_element(self.context, self.page, *await self.point(where)))

    def claim_traffic(self, fixture, holding):
        journal = next(self.live.evidence.folder.rglob(f"{fixture}.jsonl"))
        line = next(it for it in map(json.loads, journal.read_text().splitlines()) if holding in it["summary"])
        return self._claim(about_traffic(self.context, fixture, line, self.entries))

    def plan(self, head):
        case = {"id": "recorded", "what": "It is done again.", "why": "It was recorded."}
        secrets = {"secrets": list(self.secrets)} if self.secrets else {}
        patient = [Entry(entry.data | {"within": "15s"}, entry.is_check) for entry in self.entries]
        return dump(head | secrets | {"cases": [case | {"timeout": "4m"} | Layout().to_save(patient)]})


@asynccontextmanager
async def recording(head, fixtures=None):
    """`head` has the plan's `app` or `apps`. The plan is written to `recorded.yaml` in the current folder."""
    draft = Draft(Redactor(), "recorded.yaml", head.get("app"), head.get("apps"), {"fixtures": fixtures})
    with tempfile.TemporaryDirectory(prefix="r") as scratch:
        live = LiveCase(draft, Path(scratch), lambda *_: None, headed=False)
        try:
            assert not (problem := await live.open()), problem
            person = Person(live, draft)
            await person.capture.attend(live.context)
            yield person
            await person.capture.leave()
            assert not (alarm := await live.alarm()), alarm
            Path("recorded.yaml").write_text(person.plan(head | ({"fixtures": fixtures} if fixtures else {})))
        finally:
            await live.close()
            await live._machine.stop()
