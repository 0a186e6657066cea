"""A step is recorded rightly if running it has the same effect. Random input to real widgets puts that to the test."""

import asyncio
import random
import subprocess

import pytest
from harness import TESTS

from e2eplan.authoring.recording.input.events import Wheel

EDITORS = ["monaco", "codemirror5", "codemirror6", "prosemirror", "lexical"]
LISTS = ["pangea", "dnd-kit", "sortablejs", "react-dnd"]
# What the library says that it holds, and the text that lies at some points, which tells how far it is scrolled.
STATE = """(() => {
  const { left, top } = widget.getBoundingClientRect();
  const there = [25, 75, 125, 175, 225, 275].map((y) => document.elementFromPoint(left + 50, top + y).textContent);
  const scrolled = [...document.querySelectorAll(':not(textarea)')].map((it) => Math.round(it.scrollTop));
  const model = document.querySelector('[data-testid=model]').textContent.replace(/(\\\\nline \\d+){3,}/g, '…');
  return JSON.stringify([model, document.title, there.filter((it) => it.length < 20), scrolled.filter(Boolean)]);
})()"""
IS_MOVING = """document.getAnimations().some((it) => (
  it.playState === 'running' && it.effect.getComputedTiming().endTime < 1000
))"""


@pytest.fixture(scope="module")
def widgets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("widgets")
    subprocess.run(["node", TESTS.parent / "fixtures/widgets/build.js", folder, "components"], check=True)
    return {"app": {"electron": str(folder)}}


class Monkey:
    def __init__(self, person, seed):
        self.person, self.random = person, random.Random(seed)

    async def state(self):
        """Once the page has stopped changing, which a person waits for too."""
        before, page = None, self.person.page
        while before != (now := await page.evaluate(STATE)) or await page.evaluate(IS_MOVING):
            before = now
            await asyncio.sleep(0.06)
        return now

    async def point(self, selector="#widget", height=None):
        places = [it for it in await self.person.page.locator(selector).all() if await it.is_visible()]
        box = await self.random.choice(places).bounding_box()
        across, down = (self.random.uniform(0.1, 0.9) for _ in "xy")
        return round(box["x"] + across * box["width"]), round(box["y"] + down * (height or box["height"]))

    async def wheel(self, selector="#widget"):
        x, y = await self.person.move(await self.point(selector))
        for _ in range(self.random.randint(1, 2)):
            turn = Wheel(x=x, y=y, dy=self.random.choice([-120, 53, 120, 120]))
            await self.person.send(*[turn] * self.random.randint(1, 4))

    async def keys(self):
        keys = [*"abc {1", "Enter", "Backspace", "ArrowLeft", "ArrowUp", "End"]
        await self.person.press(*self.random.choices(keys, k=self.random.randint(1, 4)))

    async def in_an_editor(self):
        if self.random.random() < 0.3:
            await self.wheel()
            await self.state()
        await asyncio.sleep(0.4)  # an editor would take a quicker click for a double one
        x, y = await self.point(height=40)
        x //= self.random.choice([1, 3])  # most text is at the left
        if self.random.random() < 0.25:
            await self.person.drag((x + 40, y), (x + 70, y + 15))
        else:
            await self.person.click((x + 40, y), times=self.random.choice([1, 1, 2]))
        await (self.person.paste("x\ny") if self.random.random() < 0.2 else self.keys())

    async def in_a_list(self):
        (x, y), (_, end) = await self.point(".row"), await self.person.point(f".row >> nth={self.random.randrange(5)}")
        way = [(x, round(y + (end - y) * share)) for share in (0.03, 0.06, 0.1, 0.2, 0.4, 0.6, 0.8, 1)]
        await self.person.drag((x, y), *way, rest=self.state)

    async def in_a_table(self):
        await (self.wheel() if self.random.random() < 0.7 else self.person.click(await self.point()))

    async def on_a_control(self):
        person, popup = self.person, ".ant-select-dropdown:visible, .ant-dropdown:visible"
        if await person.page.locator(popup).count():
            await self.wheel(popup)
            await self.state()
            await person.click(await self.point(popup))
        elif self.random.random() < 0.15:
            await person.drag(await self.point(".ant-slider-handle"), await self.point(".ant-slider"))
        else:
            await person.click(await self.point(".ant-form-item-control-input-content > *, form > button"))
            await (self.keys() if self.random.random() < 0.4 else self.state())

    async def use(self, name, rounds):
        await self.person.run(f"- goto: index.html?{name}")
        await self.person.page.locator("#widget > *").first.wait_for()
        if name in EDITORS and self.random.random() < 0.5:
            await self.person.click("[data-testid=long]")
        ways = {"table": self.in_a_table, "controls": self.on_a_control} | dict.fromkeys(LISTS, self.in_a_list)
        for _ in range(rounds * (1 if name in EDITORS + LISTS else 3)):
            await self.state()
            await ways.get(name, self.in_an_editor)()
        self.person.expect({"state": STATE, "equals": await self.state()}, that=f"{name} ends as it did.")


def with_seed(seed, names, rounds):
    async def scene(person):
        for name in names:
            await Monkey(person, f"{seed} {name}").use(name, rounds)

    return scene


@pytest.mark.slow(seconds=15)
def test_random_input_runs_again(replayed, widgets):
    replayed(with_seed(0, ["table", "controls", "monaco"], 2), widgets)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize("name", ["table", "controls", *EDITORS, *LISTS])
def test_more_random_input_runs_again(replayed, widgets, name, seed):
    replayed(with_seed(seed, [name], 4), widgets)
