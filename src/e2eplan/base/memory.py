"""Keeps the garbage collector away from what lives as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For imports, plans and coverage: looking for garbage in them costs a fifth of the time, and more as they grow."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def collected_at_the_end() -> Iterator[None]:
    """For work that makes a great many objects, and needs most of them until it ends."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if was_on:
            gc.enable()
