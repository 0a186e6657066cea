"""The keeper as on macOS, where it is no subreaper, and on a Python whose `posix_spawn` cannot start a session."""

import asyncio
import os

import psutil
import pytest

from e2eplan.system import processes
from e2eplan.system.keeper import PR_SET_CHILD_SUBREAPER

ELSEWHERE = """
import contextlib, ctypes, os, runpy, sys
ctypes.CDLL(None).prctl({subreaper}, 1, 0, 0, 0)
if os.fork():  # this process collects the orphans, as launchd does and a container's first process may not
    os.closerange(0, 4096)
    with contextlib.suppress(ChildProcessError):
        while os.wait():
            pass
    os._exit(0)
sys.platform = "darwin"
del os.posix_spawn
runpy.run_path({keeper!r}, run_name="__main__")
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (keeper := tmp_path / "keeper.py").write_text(
        ELSEWHERE.format(keeper=processes._KEEPER, subreaper=PR_SET_CHILD_SUBREAPER)
    )
    monkeypatch.setattr(processes, "_KEEPER", str(keeper))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["by itself", "terminated", "stopped"])
def test_an_orphan_is_kept_until_it_ends_or_is_ended(tmp_path, ending):
    async def scenario():
        owned = await processes.spawn(["sh", "-c", "sleep 600 & echo $!; exit 3"], env=os.environ, cwd=tmp_path)
        try:
            orphan = psutil.Process(int(await owned.stdout.readline()))
            assert await owned.wait() == 3
            await asyncio.sleep(0.2)
            assert not owned.emptied.is_set() and not has_ended(orphan)
            {"by itself": orphan.kill, "terminated": owned.terminate, "stopped": owned.kill}[ending]()
            await asyncio.wait_for(owned.emptied.wait(), 60)
            assert has_ended(orphan)
        finally:
            await owned.stop()

    asyncio.run(scenario())
