"""A container's limits, as each version of control groups tells of them."""

import pytest

from e2eplan.system.capacity import Capacity

MB = 2**20
VERSION_2 = {
    "proc/self/cgroup": "0::/jobs/ours\n",
    "sys/fs/cgroup/jobs/ours/cpu.max": "max 100000",
    "sys/fs/cgroup/jobs/ours/memory.max": "max",
    "sys/fs/cgroup/jobs/ours/memory.current": "1",
    "sys/fs/cgroup/jobs/cpu.max": "50000 100000",
    "sys/fs/cgroup/jobs/cpu.stat": "usage_usec 2000000\nuser_usec 1",
    "sys/fs/cgroup/jobs/memory.max": 100 * MB,
    "sys/fs/cgroup/jobs/memory.current": 70 * MB,
    "sys/fs/cgroup/jobs/memory.stat": f"anon 1\ninactive_file {10 * MB}",
}
VERSION_1 = {
    "proc/self/cgroup": "4:memory:/docker/unseen\n3:cpu,cpuacct:/docker/unseen\n1:name=systemd:/\n",
    "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": 50000,
    "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": 100000,
    "sys/fs/cgroup/cpu,cpuacct/cpuacct.usage": 2 * 10**9,
    "sys/fs/cgroup/memory/memory.limit_in_bytes": 100 * MB,
    "sys/fs/cgroup/memory/memory.usage_in_bytes": 70 * MB,
    "sys/fs/cgroup/memory/memory.stat": f"inactive_file 1\ntotal_inactive_file {10 * MB}",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_tightest_limit_counts(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}".strip() + "\n")
    capacity = Capacity(tmp_path)
    assert (capacity.cores, capacity.idle_seconds(10)[1], capacity.free_memory()) == (0.5, 3, 40 * MB)


def test_without_control_groups_it_is_the_machines(tmp_path):
    capacity = Capacity(tmp_path)
    assert capacity.cores >= 1
    assert capacity.free_memory() > 100 * MB
