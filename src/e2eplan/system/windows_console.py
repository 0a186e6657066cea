"""Runs one command in a Windows pseudo-console, copies its output to stdout, and ends with its exit code.

Usage: python windows_console.py COLUMNS ROWS PROGRAM ARGUMENTS

ARGUMENTS is the rest of the program's command line, quoted already.
Each line of stdin is JSON: text to type, or `[columns, rows]`. The end of stdin closes the console.
"""

import json
import os
import sys
import threading
import time
from contextlib import suppress

assert sys.platform == "win32"

from winpty import PTY, WinptyError  # noqa: E402


def obey(console: PTY) -> None:
    for order in map(json.loads, sys.stdin.buffer):
        with suppress(WinptyError):  # the program has ended
            console.write(order) if isinstance(order, str) else console.set_size(*order)
    os._exit(0)


def main() -> None:
    columns, rows, program, arguments = sys.argv[1:]
    console = PTY(int(columns), int(rows))
    console.spawn(program, cmdline=f" {arguments}")
    threading.Thread(target=obey, args=[console], daemon=True).start()
    quiet_since_end = 0
    with suppress(WinptyError):  # how the end of the output is reported
        while quiet_since_end < 20:
            if text := console.read(blocking=False):
                sys.stdout.buffer.write(text.encode(errors="replace"))
                sys.stdout.buffer.flush()
            else:
                quiet_since_end += not console.isalive()
                time.sleep(0.005)
    while console.isalive():
        time.sleep(0.005)
    os._exit(console.get_exitstatus() or 0)


if __name__ == "__main__":
    main()
