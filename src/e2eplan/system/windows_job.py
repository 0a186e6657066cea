"""Process ownership on Windows: a Job Object, which kills its members when its last handle closes."""

import asyncio
import ctypes
import struct
import sys
from collections.abc import Callable
from typing import Any

import psutil

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
CREATE_NEW_PROCESS_GROUP = 0x200
PROCESS_SET_QUOTA_AND_TERMINATE = 0x101
EXTENDED_LIMIT_INFORMATION = 9
KILL_ON_JOB_CLOSE = 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION: LimitFlags follows two 64-bit times; the size depends on the pointer's.
LIMITS = struct.pack("qqI", 0, 0, KILL_ON_JOB_CLOSE).ljust(144 if struct.calcsize("P") == 8 else 112, b"\0")

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p


async def start_in_job(command: list[str], **options: Any) -> tuple[asyncio.subprocess.Process, Callable[[], None]]:
    """The process, and a function that ends it with all that it started."""
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    if not kernel.SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, LIMITS, len(LIMITS)):
        raise ctypes.WinError(ctypes.get_last_error())
    # Suspended, so that it can start nothing before it is in the job.
    flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP
    process = await asyncio.create_subprocess_exec(*command, creationflags=flags, **options)
    handle = ctypes.c_void_p(kernel.OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, False, process.pid))
    joined = kernel.AssignProcessToJobObject(job, handle)
    error = ctypes.get_last_error()
    kernel.CloseHandle(handle)
    if not joined:
        process.kill()
        raise ctypes.WinError(error)
    psutil.Process(process.pid).resume()

    def close() -> None:
        if job.value:
            kernel.CloseHandle(job)
            job.value = None

    return process, close
