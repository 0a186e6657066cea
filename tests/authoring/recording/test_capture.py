"""Raw input is recorded in a real app, and the steps are then run afresh."""

import re

import pytest
from harness import TESTS
from person import PASSWORD

from e2eplan.authoring.recording.input.events import Wheel
from e2eplan.authoring.recording.snapshot import snapshot
from e2eplan.authoring.recording.targets.picking import box_at, boxes_of, pick
from e2eplan.authoring.recording.written import plain
from e2eplan.authoring.recording.yaml_text import read_value
from e2eplan.base.errors import Failure, UsageError
from e2eplan.base.source import plain_data


def button(name, **more):
    return {"role": "button", "name": name, **more}


def field(name, **more):
    return {"role": "textbox", "name": name, **more}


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
        assert plain_data(picked[0]) == target
        for other in picked[:2]:
            assert await boxes_of(context, other) == [(page, await box_at(context, page, x, y))]
    assert len(await boxes_of(context, "{role: listitem}")) == 5
    with pytest.raises(Failure, match="unknown role"):
        await boxes_of(context, {"role": "knob"})


async def typing(person):
    await person.click("[name=who]")
    await person.press(*"Adx", "Backspace", *"é", "ArrowLeft", "e", "End")
    await person.paste(" L.")
    await person.press("Tab", *PASSWORD)
    assert await person.claim("[name=word]") == [
        'The "Password" text box is enabled.',
        'The "Password" text box is visible.',
        'The "Password" text box has the focus.',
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
    assert (await person.claim("[name=who]"))[0] == 'The "Name" text box holds "Adeé L.".'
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
    assert (await person.claim("#left"))[0] == 'The page shows "2 items left".'
    assert (await person.claim("text=Milk"))[-2:] == [
        "There are 2 list items in the list.",
        'The list items in the list are exactly "Milk", "Eggs".',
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
    await person.until(lambda: capture.questions.open)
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
            '`bus` saw a call of tell with the arguments [{"text": "nickname Bo"}].',
            "`bus` saw a call of tell.",
            "`bus` saw a call of tell exactly once.",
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
        lines = [line.text for line in await snapshot(person.page, person.page.locator("body"), "data-testid")]
        assert [("[unseen=transparent]" in it) for it in lines if re.search("testid=(faded|plain)]", it)] == [
            False,
            True,
        ]
        person.expect({"text": "last", "equals": "free"})

    replayed(scene, {"app": {"electron": str(TESTS / "samples/sight")}})


FORM = """<!doctype html>
<body style="height: 2000px; margin: 0">
<input aria-label="Phone"> <span><input type="password" aria-label="Pin code"></span> <input aria-label="Ticket">
<button onclick="send()">Send</button>
<span class="toggle"><input type="checkbox" hidden checked><b style="padding: 2px 9px; background: red"></b></span>
<button id="tipped"
  onmouseenter="setTimeout(() => { tip.hidden = false; }, 300)" onmouseleave="tip.hidden = true">?</button>
<div role="tooltip" id="tip" hidden style="position: absolute; top: 30px">It is sent at once</div>
<div style="height: 500px; margin: 60px 100px; overflow: auto"><p style="height: 900px">Long</p></div>
<script>
  const [phone, pin, id] = document.querySelectorAll('input');
  const order = () => ({ phone: phone.value.replace('-', ''), pin: pin.value, id: id.value, at: Date.now() });
  const send = () => fetch('http://shop.example.test/orders', { method: 'POST', body: JSON.stringify(order()) });
</script>
"""


@pytest.mark.slow(seconds=8)
def test_claims_keep_what_was_entered_and_what_they_need(replayed, project):
    project.write("form/index.html", FORM)

    async def scene(person):
        for label, keys in [("Pin code", "qz"), ("Phone", "555-0123456"), ("Pin code", "7"), ("Ticket", "42")]:
            await person.click(f"[aria-label='{label}']")
            await person.press(*keys)
        assert person.secrets == {"PIN_CODE": "qz7"}
        async with person.page.expect_response("**/orders"):
            await person.click("text=Send")
        await person.context.fixtures.catch_up("api")
        said = person.claim_traffic("api", "POST")[0]
        assert said.endswith('{"phone": "5550123456", "pin": "…", "id": "42"}, among other values.')
        assert person.offers[0].left_out == ["at"] and "qz7" not in str(person.offers)
        assert (await person.claim(".toggle b"))[0].endswith("is checked.")
        await person.move("#tipped")
        await person.page.wait_for_selector("#tip")
        assert (await person.claim("#tipped"))[-1] == 'The tooltip shows "It is sent at once".'
        assert person.steps()[-1] == {"hover": button("?")}
        # Beside a box that would take the wheel in the middle, to the page's end and beyond, and back.
        await person.send(*(Wheel(x=20, y=300, dy=dy) for dy in (900, 900, 900, -100, -100)))
        assert [step["by"] for step in person.steps()] == [[0, 1800], [0, -200]]
        person.expect({"state": "scrollY", "equals": plain(await person.page.evaluate("scrollY"))})

    api = read_value("{http: {hosts: [shop.example.test], routes: {POST /orders: {status: 201}}}}")
    replayed(scene, {"app": {"web": "form/index.html"}}, {"api": api})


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
        person.capture.transcript.recording = False
        await person.click("[data-testid]")
        assert (await person.page.inner_text("output"), person.steps()) == ("first;", [])
        assert await person.claim("[name=who]")
        await person.run(REQUESTS)
        assert [
            person.claim_traffic(*line)[0] for line in (("api", "POST"), ("llm", "request 1"), ("tools", "add"))
        ] == [
            '`api` got POST /notes with the JSON {"title": "Milk", "count": 2}, among other values.',
            '`llm` was asked "Say hello".',
            '`tools` got a call of the tool add with the arguments {"title": "Milk"}.',
        ]
        assert person.claim_traffic("api", "201")[0] == "`api` got POST /notes and answered 201."
        assert person.claim_traffic("tools", "add: ")[0].endswith('add and answered "Added".')

    page = {"web": "unmarked/index.html"}
    replayed(scene, {"apps": {"alice": page, "bob": page}}, read_value(FIXTURES))
