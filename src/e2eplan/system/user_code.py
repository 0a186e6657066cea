"""Calls a plan's own Python."""

import asyncio
import concurrent.futures
import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.python_code import PythonFunction, failure_in

THREAD_NAME = "user-code"


def in_thread(work: Callable[[], Any]) -> "asyncio.Future[Any]":
    """Unlike a pool's thread, this one may never return without holding up the worker's exit."""
    result: concurrent.futures.Future[Any] = concurrent.futures.Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except SystemExit as error:
                result.set_exception(RuntimeError(f"it called exit({error.code})").with_traceback(error.__traceback__))
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return asyncio.wrap_future(result)


def still_running() -> list[str]:
    """Each plain function that has not returned, and the line that it is at."""
    frames, found = sys._current_frames(), []
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME and (frame := frames.get(thread.ident or 0)):
            own = [
                call for call in traceback.extract_stack(frame) if call.filename not in (__file__, threading.__file__)
            ]
            found += [
                f"`{call.name}` is still running, at {Path(call.filename).name}:{call.lineno}" for call in own[:1]
            ]
    return found


async def call_user_function(function: PythonFunction, context: Any, arguments: dict[str, Any]) -> Any:
    """A plain function runs in a thread, so that fixtures keep answering and time limits keep counting."""
    target = function.load()
    try:
        if inspect.iscoroutinefunction(target):
            return await target(context, **arguments)
        result = await in_thread(lambda: target(context, **arguments))
        return await result if inspect.iscoroutine(result) else result  # a decorator may hide an `async def`
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise failure_in(function.path, error) from None  # its own, which would end the caller without a word
    except Blocked:
        raise
    except Failure as failure:
        # Not a NotYet, which would have the function called again.
        raise Failure(failure.message, failure.details, failure.at or failure_in(function.path, failure).at) from None
    except (Exception, SystemExit) as error:
        raise failure_in(function.path, error) from None
