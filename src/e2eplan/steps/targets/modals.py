"""Tells of input that no person could give, as a modal window blocks the one that gets it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action

if TYPE_CHECKING:
    from playwright.async_api import Page

_CLOSING_SECONDS = 1.0  # the step before may have closed the modal, which takes a moment


@asynccontextmanager
async def minding_modals(
    step: Action, page: "Page", context: StepContext, *, menu: bool = False
) -> AsyncIterator[None]:
    """Looks before the action, which may itself open a modal, and warns once it has been done."""
    deadline = time.monotonic() + min(_CLOSING_SECONDS, context.seconds_left / 4)
    while (modal := await context.window_app.modal_over(page, menu=menu)) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    yield
    if modal:
        message = f'`{step.verb}` acted behind the modal window "{modal["title"]}", where a person could not'
        context.warn(message, step.at(step.verb), "behind-modal")
