"""Playwright's driver has not ended when it is only slow to answer, as with an app that floods its console."""

import asyncio

import psutil
import pytest

from e2eplan.apps.browser.desktop import Desktop


@pytest.mark.slow(seconds=6)
def test_a_driver_that_does_not_answer_in_time_is_not_dead(tmp_path):
    async def ask_while_it_is_held():
        desktop, before = Desktop(tmp_path, headed=False, trace=False), psutil.Process().children()
        playwright = await desktop.playwright()
        [driver] = [child for child in psutil.Process().children() if child not in before]
        driver.suspend()
        try:
            return await desktop.driver_is_dead()
        finally:
            driver.resume()
            await playwright.stop()

    assert asyncio.run(ask_while_it_is_held()) is False
