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
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return asyncio.wrap_future(result)


def still_running() -> list[str]:
    """Each plain function that has not returned, and the line that it is at."""
    frames, found = sys._current_frames(), []
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME and (frame := frames.get(thread.ident or 0)):
            own = (it for it in traceback.extract_stack(frame) if it.filename not in (__file__, threading.__file__))
            if call := next(own, None):
                found.append(f"`{call.name}` is still running, at {Path(call.filename).name}:{call.lineno}")
    return found


async def call_user_function(function: PythonFunction, context: Any, arguments: dict[str, Any]) -> Any:
    """A plain function runs in a thread, so that fixtures keep answering and time limits keep counting."""
    target = function.load()

    def plainly() -> tuple[Any, BaseException | None]:
        """A future cannot carry every error: a StopIteration would leave it pending."""
        try:
            return target(context, **arguments), None
        except BaseException as error:
            return None, error

    try:
        if inspect.iscoroutinefunction(target):
            return await target(context, **arguments)
        result, raised = await in_thread(plainly)
        if raised:
            raise raised
        return await result if inspect.iscoroutine(result) else result  # a decorator may hide an `async def`
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise failure_in(function.path, error) from None  # its own, which would end the caller without a word
    except (Blocked, GeneratorExit):
        raise
    except Failure as failure:
        # Not a NotYet, which would have the function called again.
        raise Failure(failure.message, failure.details, failure.at or failure_in(function.path, failure).at) from None
    except BaseException as error:  # such as that of `sys.exit` or `pytest.fail`
        raise failure_in(function.path, error) from None
