"""A window or a terminal's screen, as lines of text."""

from collections.abc import Awaitable
from typing import TypeVar

from playwright.async_api import Error, Locator, Page

from e2eplan.authoring.recording.snapshot import Line, snapshot
from e2eplan.base.errors import Failure
from e2eplan.language.compare import shortened
from e2eplan.report.text import as_json
from e2eplan.session.context import RunContext
from e2eplan.steps.core.playwright_errors import playwright_message
from e2eplan.steps.core.time_limits import generous_limit
from e2eplan.steps.core.waiting import bounded, until
from e2eplan.steps.targets.reading import locate_one, sight_around
from e2eplan.steps.targets.target import WHOLE_PAGE, Target

T = TypeVar("T")
APPEAR_SECONDS = 1.0


async def in_time(context: RunContext, reading: Awaitable[T]) -> T:
    """Raises Failure if the app is frozen or gone."""
    try:
        return await bounded(reading, 3 * generous_limit(context), lambda: Failure("no answer in time"))
    except Error as error:
        raise Failure(playwright_message(error)) from None


async def found(context: RunContext, target: Target) -> tuple[Page, Locator]:
    return await until(context.changes, lambda: locate_one(target, context), lambda: APPEAR_SECONDS)


async def page_of(context: RunContext, target: Target = WHOLE_PAGE) -> list[Line]:
    if context.app_takes("screen"):
        await context.screen_app.frames.drawn()
        return list(map(Line, context.screen_app.screen_lines()))
    app, (page, locator) = context.window_app, await found(context, target)
    others = f", one of {len(app.pages)}; `look` at `windows`" if len(app.pages) > 1 else ""
    head = f"Window {as_json(await page.title())} {shortened(page.url, 200)}{others}"
    sight = await sight_around(target, context)
    head += f"; nobody sees this, as it is {sight.unseen}" if sight.unseen else ""
    head += "".join(f"; {view['name']} lies over it" for view in sight.views)
    return [Line(head), *await snapshot(page, locator, app.spec.testid_attribute)]
