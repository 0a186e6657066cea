"""Gives a flat list of steps the structure of its test: groups, retries and the calls of helpers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from e2eplan.authoring.from_playwright.journal import Frame, TitledStep, Try
from e2eplan.authoring.from_playwright.transcript import USUAL_MS, Item, duration

_UNLIMITED_MS = 30_000  # `toPass` has only the test's time limit


@dataclass(frozen=True)
class Helper:
    name: str
    file: str
    called_at: tuple[Path, int]


@dataclass
class Call:
    """Of a helper. `flows.py` makes it a `use`."""

    name: str
    file: str
    steps: list[Any]


def _is_named(frame: Frame) -> bool:
    return bool(re.fullmatch(r"[\w$.]+", frame.name))


def _levels(item: Item) -> Iterator[Helper | TitledStep | Try]:
    """The first frame of a test or of a callback is no helper."""
    for outer, part in zip([None, *item.entry.path], item.entry.path, strict=False):
        if isinstance(part, Try):
            yield part.model_copy(update={"attempt": 0})
        elif isinstance(part, TitledStep):
            yield part
        elif isinstance(outer, Frame) and _is_named(part):
            yield Helper(part.name.rpartition(".")[2], str(part.file), (outer.file, outer.line))


def is_in_a_helper(item: Item) -> bool:
    return any(isinstance(level, Helper) for level in _levels(item))


def _each_call(items: list[Item], helper: Helper) -> Iterator[list[Item]]:
    """Where a loop calls the helper, a call begins each time that it is back at its first line."""

    def inside(item: Item) -> list[tuple[Path, int]]:
        frames = [(frame.file, frame.line) for frame in item.entry.frames]
        return frames[frames.index(helper.called_at) :]

    begun = 0
    for index, item in enumerate(items):
        if index and inside(item) == inside(items[0]) != inside(items[index - 1]):
            yield items[begun:index]
            begun = index
    yield items[begun:]


def outlined(items: list[Item], depth: int = 0) -> list[Any]:
    steps: list[Any] = []
    for level, run in groupby(items, lambda item: [*_levels(item), *[None] * (depth + 1)][depth]):
        its = list(run)
        if isinstance(level, Helper):
            for call in _each_call(its, level):
                inner = outlined(call, depth + 1)
                is_wrapper = len(inner) == 1 and isinstance(inner[0], Call)
                is_reusable = all(it.keys and not it.keys.keys() & {"save", "expr", "verify"} for it in call)
                steps += [Call(level.name, level.file, inner)] if is_reusable and not is_wrapper else inner
        elif isinstance(level, TitledStep):
            steps.append({"group": level.title, "do": outlined(its, depth + 1)})
        elif isinstance(level, Try):
            steps.append({"retry": duration(_limit_of(level)), "do": outlined(its, depth + 1)})
        else:
            steps += [item.step for item in its]
    return steps


def _limit_of(tries: Try) -> float:
    return USUAL_MS if tries.timeout is None else tries.timeout or _UNLIMITED_MS


def give_repeated_probes_their_time(items: list[Item]) -> None:
    """A probe is tried again by itself, so a repetition that only looks needs no `retry`."""
    for tries in dict.fromkeys(its for item in items for its in item.entry.tries):
        inside = [item for item in items if any(its.retry == tries.retry for its in item.entry.tries)]
        for item in inside if all(item.is_probe or not item.keys for item in inside) else ():
            item.keys.pop("within", None)
            item.keys.update({"within": duration(_limit_of(tries))} if _limit_of(tries) != USUAL_MS else {})
            item.entry = item.entry.model_copy(update={"path": [part for part in item.entry.path if part != tries]})
