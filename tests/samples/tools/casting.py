"""Steps that follow the screencast or the film of each window, and tell what they have seen."""

import asyncio
import io
import json

from PIL import Image

from e2eplan.apps.browser.pictures.screencast import frames

SEEN = {}
READERS = {}
COLOURS = ["black", "blue", "lime", "cyan", "red", "magenta", "yellow", "white"]


def colour_of(jpeg):
    picture = Image.open(io.BytesIO(jpeg))
    red, green, blue = (round(part / 255) for part in picture.getpixel((picture.width - 30, picture.height - 30)))
    return COLOURS[4 * red + 2 * green + blue]


def looks_in(folder):
    """Each entry of a film as its window, and its colour or why it has none."""

    def look(entry):
        return colour_of((folder / entry["file"]).read_bytes()) if "file" in entry else entry["summary"].split()[-1]

    lines = [line for journal in folder.glob("film.jsonl") for line in journal.read_text().splitlines()]
    return [(entry["window"], look(entry)) for entry in sorted(map(json.loads, lines), key=lambda it: it["time"])]


async def filmed(context, colour):
    """Whether that is the latest look of some window."""
    return colour in dict(it for it in looks_in(context.hosted.evidence.folder) if it[1] != "shown").values()


async def follow(context):
    app = context.window_app

    async def read(title, page):
        async for frame in frames(app.pages.links[page].address, per_second=5):
            SEEN.setdefault(title, []).append(frame)

    for page in app.pages:
        title = "child" if await page.title() == "Child" else "main"
        READERS[title] = asyncio.create_task(read(title, page))


async def last(context, window):
    if not (seen := SEEN.get(window)):
        return {"colour": None, "size": None, "ended": False}
    size = [round(seen[-1].width), round(seen[-1].height)]
    return {"colour": colour_of(seen[-1].jpeg), "size": size, "ended": READERS[window].done()}


async def frames_in_a_still_second(context, window):
    before = len(SEEN[window])
    await asyncio.sleep(1)
    return len(SEEN[window]) - before


async def filmed_hiding(context, window):
    looks = [look for its, look in looks_in(context.hosted.evidence.folder) if its == window]
    return looks.count("hidden") > looks.count("shown")
