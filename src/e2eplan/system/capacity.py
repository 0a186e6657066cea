"""How much processor and memory this process may use, which in a container is less than the machine has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil


class Capacity:
    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self._cpus = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set(range(os.cpu_count() or 1))
        self._quota, self._limited = min(self._quotas(), default=(math.inf, root))
        self.cores = min(len(self._cpus), self._quota)

    def _groups(self, controller: str) -> Iterator[Path]:
        """Our control group and those above it, of version 1 or 2. A container may see only the top one."""
        with suppress(OSError):
            for line in (self._root / "proc/self/cgroup").read_text().splitlines():
                _, controllers, group = line.split(":", 2)
                if not controllers or controller in controllers.split(","):
                    own = Path(group.lstrip("/"))
                    yield from (self._root / "sys/fs/cgroup" / controllers / it for it in (own, *own.parents))

    def _quotas(self) -> Iterator[tuple[float, Path]]:
        for group in self._groups("cpu"):
            match _words(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
                case [quota, period] if quota.isdigit():
                    yield int(quota) / int(period), group

    def idle_seconds(self, now: float) -> tuple[float, float]:
        """Two counts of the processor time that has gone unused by `now`: of our cores, and of our quota."""
        times = [it for number, it in enumerate(psutil.cpu_times(percpu=True)) if number in self._cpus]
        busy = sum(sum(it) - it.idle - getattr(it, "iowait", 0) for it in times)
        of_cores = now * len(self._cpus) - busy
        used = _entry(self._limited / "cpu.stat", "usage_usec") / 1e6
        used = used or sum(map(int, _words(self._limited, "cpuacct.usage"))) / 1e9
        return of_cores, now * self._quota - used if self._quota < math.inf else of_cores

    def free_memory(self) -> int:
        free = [psutil.virtual_memory().available]
        for group in self._groups("memory"):
            match _words(group, "memory.max", "memory.current", "memory.limit_in_bytes", "memory.usage_in_bytes"):
                case [limit, used] if limit.isdigit():
                    cached = max(_entry(group / "memory.stat", it) for it in ("inactive_file", "total_inactive_file"))
                    free.append(int(limit) - int(used) + cached)
        return min(free)


def _words(folder: Path, *names: str) -> list[str]:
    """Of those files that exist."""
    words = []
    for name in names:
        with suppress(OSError):
            words += (folder / name).read_text().split()
    return words


def _entry(file: Path, key: str) -> int:
    words = _words(file.parent, file.name)
    return int(words[words.index(key) + 1]) if key in words else 0
