"""Groups cases into sessions, orders them, and splits them between machines."""

import heapq
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from e2eplan.evidence.reader import read_run
from e2eplan.plan.plans import Case, Plan

T = TypeVar("T")


def sessions_of(cases: Sequence[Case]) -> list[list[Case]]:
    """A shared session stays whole; every other case is alone."""
    groups: dict[Plan | Case, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.plan if case.plan.shared else case, []).append(case)
    return list(groups.values())


def weights(sessions: Sequence[Sequence[Case]], seconds: Mapping[str, float]) -> list[float]:
    """How long each will take. A case with no known time counts as an average one."""
    usual = sum(seconds.values()) / len(seconds) if seconds else 1.0
    return [sum(max(seconds.get(case.key, usual), 0.001) for case in session) for session in sessions]


def split(items: Sequence[T], sizes: Sequence[float], total: int) -> list[list[T]]:
    """The largest first, each to the lightest shard. It depends on its arguments alone, so every machine agrees."""
    loads = [(0.0, shard) for shard in range(total)]
    chosen: list[list[int]] = [[] for _ in range(total)]
    for index in sorted(range(len(items)), key=lambda index: -sizes[index]):
        load, shard = heapq.heappop(loads)
        chosen[shard].append(index)
        heapq.heappush(loads, (load + sizes[index], shard))
    return [[items[index] for index in sorted(indexes)] for indexes in chosen]


def shard_of(cases: Sequence[Case], index: int, total: int, seconds: Mapping[str, float]) -> list[Case]:
    sessions = sorted(sessions_of(cases), key=lambda session: session[0].plan.segment)
    mine = {case for session in split(sessions, weights(sessions, seconds), total)[index - 1] for case in session}
    return [case for case in cases if case in mine]


def read_timings(path: Path) -> dict[str, float]:
    """How long each case took in an earlier run."""
    cases = read_run(path).cases
    return {case.key: case.seconds for case in cases if case.verdict != "blocked"}


def sharded(cases: list[Case], shard: tuple[int, int] | None, timings: Path | None) -> list[Case]:
    seconds = read_timings(timings) if timings else {}
    return shard_of(cases, *shard, seconds) if shard else cases
