"""Process ownership on Windows: a Job Object, which kills its members when its last handle closes."""

import asyncio
import ctypes
import struct
import sys
import time
from typing import Any

import psutil

from e2eplan.system.windows_commands import batch_line, is_batch_file

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
CREATE_NEW_PROCESS_GROUP = 0x200
PROCESS_SET_QUOTA_AND_TERMINATE = 0x101
BASIC_ACCOUNTING_INFORMATION = 1
EXTENDED_LIMIT_INFORMATION = 9
KILL_ON_JOB_CLOSE = 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION: LimitFlags follows two 64-bit times; the size depends on the pointer's.
LIMITS = struct.pack("qqI", 0, 0, KILL_ON_JOB_CLOSE).ljust(144 if struct.calcsize("P") == 8 else 112, b"\0")
# JOBOBJECT_BASIC_ACCOUNTING_INFORMATION: four times, then page faults and the total, active and terminated processes.
ACCOUNTS = struct.Struct("4q4I")
ENDED_BY_US = 15  # the exit code
_SECONDS_TO_END = 10

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p


class JobObject:
    """A process and all that it starts."""

    def __init__(self) -> None:
        self._handle = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        self._given_up_at = float("inf")

    async def start(self, command: list[str], **options: Any) -> asyncio.subprocess.Process:
        if not kernel.SetInformationJobObject(self._handle, EXTENDED_LIMIT_INFORMATION, LIMITS, len(LIMITS)):
            raise ctypes.WinError(ctypes.get_last_error())
        # Suspended, so that it can start nothing before it is in the job.
        options["creationflags"] = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP
        if is_batch_file(command[0]):
            process = await asyncio.create_subprocess_shell(batch_line(command), **options)
        else:
            process = await asyncio.create_subprocess_exec(*command, **options)
        handle = ctypes.c_void_p(kernel.OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, False, process.pid))
        joined = kernel.AssignProcessToJobObject(self._handle, handle)
        error = ctypes.get_last_error()
        kernel.CloseHandle(handle)
        if not joined:
            process.kill()
            raise ctypes.WinError(error)
        psutil.Process(process.pid).resume()
        return process

    def end(self) -> None:
        """Starts to kill its members. Windows has no signal that asks a program to end."""
        if self._handle:
            kernel.TerminateJobObject(self._handle, ENDED_BY_US)
            self._given_up_at = min(self._given_up_at, time.monotonic() + _SECONDS_TO_END)

    def close_if_empty(self) -> bool:
        accounts = ctypes.create_string_buffer(ACCOUNTS.size)
        kernel.QueryInformationJobObject(self._handle, BASIC_ACCOUNTING_INFORMATION, accounts, ACCOUNTS.size, None)
        active = ACCOUNTS.unpack(accounts.raw)[6]
        if not active or time.monotonic() > self._given_up_at:
            self.close()
        return not self._handle

    def close(self) -> None:
        kernel.CloseHandle(self._handle)
        self._handle.value = None
