"""Steps that follow the screencast of each window, and tell what they have seen."""

import asyncio
import io

from PIL import Image

from e2eplan.apps.screencast import frames

SEEN = {}
READERS = {}


async def follow(context):
    app = context.window_app

    async def read(title, page):
        async for frame in frames(app.address_of(page), per_second=5):
            SEEN.setdefault(title, []).append(frame)

    for page in app.pages:
        title = "child" if await page.title() == "Child" else "main"
        READERS[title] = asyncio.create_task(read(title, page))


async def last(context, window):
    if not (seen := SEEN.get(window)):
        return {"colour": None, "size": None, "ended": False}
    picture = Image.open(io.BytesIO(seen[-1].jpeg))
    colour = [round(part / 255) for part in picture.getpixel((picture.width - 30, picture.height - 30))]
    return {"colour": colour, "size": [round(seen[-1].width), round(seen[-1].height)], "ended": READERS[window].done()}


async def frames_in_a_still_second(context, window):
    before = len(SEEN[window])
    await asyncio.sleep(1)
    return len(SEEN[window]) - before
