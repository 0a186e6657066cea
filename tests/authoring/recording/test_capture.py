"""Raw input is recorded in a real app, and the steps are then run afresh."""

import asyncio
import re
import shutil

import pytest
from harness import TESTS
from person import recording

from e2eplan.authoring.recording.input.events import Wheel
from e2eplan.authoring.recording.snapshot import snapshot
from e2eplan.authoring.recording.targets.picking import box_at, boxes_of, pick
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.errors import Failure, UsageError
from e2eplan.base.source import plain_data

PASSWORD = "xyzzy-sesame42"


def button(name, **more):
    return {"role": "button", "name": name, **more}


def field(name, **more):
    return {"role": "textbox", "name": name, **more}


@pytest.fixture
def replayed(project, monkeypatch):
    """Records what a scene does, and runs the plan that comes of it."""
    shutil.copytree(TESTS / "samples/unmarked", project.root / "unmarked")
    project.write("notes.txt", "Buy milk.")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("E2E_SANDBOXES", str(project.sandboxes))
    monkeypatch.setenv("PLAYWRIGHT_SKIP_NAVIGATION_CHECK", "1")  # which a session sets, and must not leave behind

    def replay(scene, head, fixtures=None):
        async def record():
            async with recording(head, fixtures) as person:
                await scene(person)
            return person

        secrets = asyncio.run(record()).secrets
        text = (project.root / "recorded.yaml").read_text()
        assert PASSWORD[:4] not in text
        result = project.run("recorded.yaml", env=secrets)
        assert result.status == 0, f"{result}\n{text}"
        assert "warning" not in result.output

    return replay


async def shown(person, text):
    """Waits as a person would, and makes the run wait there too."""
    await person.page.locator("output", has_text=text).wait_for()
    person.expect({"text": {"css": "output"}, "contains": text})


async def same_outcome(person, wanted):
    assert " ".join((await person.page.locator("output").inner_text()).split()) == wanted
    person.expect({"text": {"css": "output"}, "equals": wanted})


async def picking(person):
    context, page = person.context, person.page
    for selector, target in {
        "[data-testid]": "first",
        "circle": button("Star"),
        "rect": {"css": ".gear"},
        "[aria-label=Shipping] button": button("Edit", **{"in": {"role": "region", "name": "Shipping"}}),
        "fancy-button": button("Shiny"),
        "[name=notes]": field("Notes"),
        "#left": {"text": "2 items left"},
        "#lamp": {"css": "#lamp"},
        ".stamp": {"text": {"matches": "^Opened at .+$"}},
    }.items():
        x, y = await person.point(selector)
        picked = await pick(context, page, x, y)
        assert plain_data(picked.target) == target
        assert picked.box == await box_at(page, x, y)
        for other in (picked.target, *picked.others[:1]):
            assert await boxes_of(context, other) == [(page, picked.box)]
    assert len(await boxes_of(context, "{role: listitem}")) == 5
    with pytest.raises(Failure, match="unknown role"):
        await boxes_of(context, {"role": "knob"})


async def typing(person):
    await person.click("[name=who]")
    await person.press(*"Adx", "Backspace", *"é", "ArrowLeft", "e", "End")
    await person.paste(" L.")
    await person.press("Tab", *PASSWORD)
    assert await person.claim("[name=word]") == [
        'The "Password" textbox is enabled.',
        'The "Password" textbox is visible.',
        'The "Password" textbox has the focus.',
    ]
    await person.click("[name=notes]")
    await person.press("a", "Enter", "b")
    await person.click("[name=who]")
    await person.press("Enter")
    assert person.steps()[:4] == [
        {"fill": field("Name"), "with": "Adeé L."},
        {"press": "Tab", "at": field("Name")},
        {"fill": field("Password"), "with": "${{ secrets.PASSWORD }}"},
        {"fill": field("Notes"), "with": "a\nb"},
    ]
    assert person.secrets == {"PASSWORD": PASSWORD}
    await person.click("[aria-label=Code]")
    await person.press(*"ab")
    await person.click("[contenteditable]")
    await person.press(*"hi yoo", "Backspace", "u")
    await person.click("[type=checkbox]")
    await person.click("select")
    assert (await person.answer(1)).choices == ["Small", "Large"]
    assert person.steps() == [
        {"click": field("Code")},
        {"type": field("Code"), "with": "ab"},
        {"click": {"label": "Draft"}},  # it stays, as it changed what the page shows
        {"fill": {"label": "Draft"}, "with": "hi you"},
        {"check": {"role": "checkbox", "name": "Agree"}},
        {"select": {"role": "combobox", "name": "Size"}, "with": "Large"},
    ]
    assert (await person.claim("[name=who]"))[0] == 'The "Name" textbox holds "Adeé L.".'
    assert (await person.claim("[type=checkbox]"))[0] == 'The "Agree" checkbox is checked.'
    return "sent Adeé L. 14 a b; code AB; draft hi you; agreed true; size l;"


async def pointing(person):
    await person.click("[ondblclick]", times=2)
    await person.click("[disabled]")
    assert person.told == ["The click was not recorded, as the element is disabled."]
    await person.move("text=Eggs")
    await person.click("li:last-child button")
    assert person.steps() == [
        {"click": {"text": "Report ${{ '${{' }} name }}"}, "clicks": 2},
        {"hover": {"text": "Eggs"}},
        {"click": button("Remove")},
    ]
    await person.drag("text=Milk", "li:first-child", "li:last-child")
    x, y = await person.point("canvas")
    await person.click((x - 60, y - 10))
    await person.drag((x, y), (x + 20, y + 20), (x + 40, y))
    await person.move(".box")
    await person.send(*[Wheel(x=(at := await person.point(".box"))[0], y=at[1], dy=50)] * 2)
    await shown(person, "scrolled")
    dropped, clicked, drawn, scrolled = person.steps()
    assert (dropped["drag"], dropped["to"]["has_text"]) == ({"text": "Milk"}, "Eggs")
    assert clicked["click"]["css"] == "canvas"
    assert (drawn["by"], drawn["through"][0]) == ([40, 0], [20, 20])
    assert scrolled == {"scroll": {"css": ".box"}, "by": [0, 100]}
    assert (await person.claim("[disabled]"))[0] == 'The "Publish" button is disabled.'
    assert "shows text like" in (await person.claim(".stamp"))[0]
    return "twice; removed Eggs; dropped on Eggs; canvas 4 2; canvas 14 3; scrolled;"


async def overlaid_and_listed(person):
    assert (await person.claim("#left"))[0] == 'The "left" element shows "2 items left".'
    assert (await person.claim("text=Milk"))[-2:] == [
        "There are 2 listitems in the list.",
        'The listitems in the list are exactly "Milk", "Eggs".',
    ]
    assert (await person.claim("b:text('All')"))[-1].endswith('are exactly "All", "Active Today".')
    await person.click("#left")
    x, y = await person.point("[type=range]")
    await person.drag((x - 55, y), (x, y))
    clicked, slid = person.steps()
    assert await boxes_of(person.context, clicked["click"]) == await boxes_of(person.context, {"css": "#filters"})
    assert slid == {"fill": {"role": "slider", "name": "Volume"}, "with": "5"}
    assert (await person.claim("[type=range]"))[0] == 'The "Volume" slider holds "5".'
    return "filters; volume 5;"


async def in_a_frame_and_dialogs(person):
    inner, frame = person.page.frame_locator("iframe"), {"frame": {"tooltip": "Profile"}}
    await person.click(inner.locator("input"))
    await person.press(*"Al")
    await person.click(inner.locator("button"))
    await shown(person, "nickname Al")
    await person.click("text=Reset")
    assert (await person.answer("Cancel")).title == "Sure?"
    await person.click("text=Attach")
    with pytest.raises(UsageError, match=r"there is no none\.txt"):
        await person.answer("none.txt")
    await person.answer("notes.txt")
    await shown(person, "attached")
    steps = [
        {"fill": field("Nickname", **frame), "with": "Al"},
        {"click": button("Apply", **frame)},
        {"answer": "confirm", "with": False},
        {"click": button("Reset")},
        {"upload": button("Attach"), "with": "${{ project_dir }}/notes.txt"},
    ]
    assert person.steps() == [step | person.app for step in steps]
    return "nickname Al; confirmed false; attached notes.txt;"


@pytest.mark.slow(seconds=15)
def test_what_is_done_in_a_page_runs_again(replayed):
    async def scene(person):
        await picking(person)
        await same_outcome(
            person,
            " ".join([await part(person) for part in (typing, pointing, overlaid_and_listed, in_a_frame_and_dialogs)]),
        )

    replayed(scene, {"app": {"electron": "unmarked"}})


async def around_the_page(person):
    capture, context = person.capture, person.context
    await person.click("button:text('Open')")
    with pytest.raises(UsageError, match="one or more paths"):
        await person.answer([])
    assert (await person.answer(["notes.txt"])).asks_for == "paths"
    await shown(person, "open notes.txt")
    await person.click("text=Close")
    await person.until(lambda: capture.questions)
    await person.press("x")
    assert person.told == ["The app is waiting for an answer to its dialog."]
    assert (await person.answer("Discard")).choices == ["Save", "Discard"]
    assert (
        await person.answer("")
    ).title == 'Choose where to save. An empty reply takes the app\'s suggestion, "a.txt".'
    await shown(person, "discard")
    await person.click("[ondblclick]", button=2)
    await person.answer(None)
    await person.click("[ondblclick]", button=2)
    assert (await person.answer(0)).choices == ["Sort > By name"]
    assert [menu["label"] for menu in await capture.menus(context)] == ["File", "Tray icon"]
    await capture.choose(context, ["File", "About"])
    await person.answer('OK, with "Again" ticked')
    await shown(person, "about")
    await capture.choose(context, ["Tray icon", "Pause"])
    await person.press("n", modifiers=["Control"])
    await shown(person, "menu New")
    steps = person.steps()
    assert [next(iter(step)) for step in steps] == [
        *("answer", "click", "answer", "answer", "click", "click", "menu", "answer", "menu", "tray", "shortcut")
    ]
    assert (steps[3], steps[-1]["shortcut"]) == ({"answer": "save", "with": "a.txt"}, "ControlOrMeta+N")
    await person.click("text=Import")
    await person.answer("notes.txt")
    await shown(person, "picked")
    await person.click("text=Sync")
    assert (await person.answer("OK")).title == "Sync failed. No network."
    await shown(person, "failed")


@pytest.mark.slow(seconds=6)
def test_dialogs_menus_and_other_windows_run_again(replayed):
    async def scene(person):
        await around_the_page(person)
        main, pages = person.page, person.context.window_app.pages
        await person.click("text=Settings")
        person.page = (await person.until(lambda: list(pages)[1:]))[0]
        await person.click("input")
        await person.press(*"Bo")
        await person.click("button")
        assert person.steps()[-1] == {"click": button("Apply", window={"title": "Settings"})}
        modal, person.page = person.page, main
        await shown(person, "nickname Bo")
        await person.click("[data-testid]")
        assert (person.told[-1], person.steps()) == ('That window takes no input while "Settings" is open.', [])
        person.page = modal
        await person.click("text=Done")
        await person.until(modal.is_closed)
        person.page = main
        await person.click("[data-testid]")
        await shown(person, "first")
        await person.context.fixtures.catch_up("bus")
        assert person.claim_traffic("bus", "tell") == [
            'The fixture bus saw a call of tell with the arguments [{"text": "nickname Bo"}].',
            "The fixture bus saw a call of tell.",
            "The fixture bus saw a call of tell exactly once.",
        ]
        done = "open notes.txt; discard 1 a.txt; menu By name; about true; menu Pause; menu New;"
        await same_outcome(person, f"{done} picked notes.txt; failed; nickname Bo; first;")

    replayed(scene, {"app": {"electron": "unmarked"}}, {"bus": {"ipc": {}}})


@pytest.mark.slow(seconds=6)
def test_only_what_a_person_sees_and_reaches_is_recorded(replayed):
    async def scene(person):
        await person.click("[data-testid=dragged]")
        assert "it is in a drag region" in person.told[-1]
        await person.click("[data-testid=free]")
        assert person.steps() == [{"click": "free"}]
        lines = await snapshot(person.page, person.page.locator("body"), "data-testid")
        assert [("[unseen=transparent]" in it) for it in lines if re.search("testid=(faded|plain)]", it)] == [
            False,
            True,
        ]
        person.expect({"text": "last", "equals": "free"})

    replayed(scene, {"app": {"electron": str(TESTS / "samples/sight")}})


FIXTURES = """
api: {http: {routes: {POST /notes: {status: 201}}}}
llm: {model: {turns: [{say: Hello}]}}
tools: {mcp: {tools: {add: Added}}}
"""
REQUESTS = """
- request: POST ${{ fixtures.api.url }}/notes
  with: {title: Milk, count: 2, id: 7, made: "2026-01-02T03:04:05Z"}
- request: POST ${{ fixtures.llm.url }}/v1/chat/completions
  with: {model: m, messages: [{role: user, content: Say hello}]}
- python: tools/raw_client.py:say
  with:
    server: ${{ fixtures.tools }}
    revision: "2025-11-25"
    over: http
    messages: [{id: 1, method: tools/call, params: {name: add, arguments: {title: Milk}}}]
"""


@pytest.mark.long
def test_two_web_apps_and_claims_about_traffic_run_again(replayed):
    async def scene(person):
        person.turn_to("bob")
        await same_outcome(person, await in_a_frame_and_dialogs(person))
        for reply, name in (("", "Untitled"), ("Plan", "Plan"), (None, None)):
            await person.click("text=Rename")
            assert (await person.answer(reply)).title.startswith("New name. An empty reply takes")
            await shown(person, f"named {name or 'null'}")
            assert person.steps()[0] == {"answer": "prompt", "with": name, "app": "bob"}
        person.turn_to("alice")
        await person.click("[name=who]")
        await person.press(*"no")
        await person.click("[name=who]")
        await person.press("a", modifiers=["Control"])
        await person.paste("yes")
        await person.click("[name=notes]")
        await person.paste("one\ntwo")
        assert person.steps() == [
            {"fill": field("Name"), "with": "yes", "app": "alice"},
            {"fill": field("Notes"), "with": "one\ntwo", "app": "alice"},
        ]
        person.capture.recording = False
        await person.click("[data-testid]")
        assert (await person.page.inner_text("output"), person.steps()) == ("first;", [])
        assert await person.claim("[name=who]")
        await person.run(REQUESTS)
        assert [
            person.claim_traffic(*line)[0] for line in (("api", "POST"), ("llm", "request 1"), ("tools", "add"))
        ] == [
            'The fixture api got POST /notes with the JSON {"title": "Milk", "count": 2}.',
            'The fixture llm was asked "Say hello".',
            'The fixture tools got a call of the tool add with the arguments {"title": "Milk"}.',
        ]
        assert person.claim_traffic("api", "201")[0] == "The fixture api got POST /notes and answered 201."
        assert person.claim_traffic("tools", "add: ")[0].endswith('add and answered "Added".')

    page = {"web": "unmarked/index.html"}
    replayed(scene, {"apps": {"alice": page, "bob": page}}, read_value(FIXTURES))
