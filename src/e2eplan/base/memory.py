"""Keeps the garbage collector away from what lives as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For imports and plans: looking for garbage in them costs a fifth of the time, and more as they grow."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
