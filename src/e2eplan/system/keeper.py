"""Runs one command, and ends it with all of its descendants when the control socket closes.

Usage: python -I -S keeper.py CONTROL_FD [CHILD]

CHILD is a process that it started before it became this program, and keeps in place of a command.

The order arrives on the socket as one marshalled dict, so that the command's environment reaches it untouched by
Python's start-up. The keeper reports `pid N` or `error TEXT`, then `exit N`, then `empty` once no descendant is left.
Any later byte on the socket has it send SIGTERM to each descendant.
On Linux it is the subreaper, so a grandchild that leaves its parent, its session or its environment stays a descendant.
While the folder that it is to remove says that a teardown is owed, it gives the command time, and leaves the folder.
It imports next to nothing, as every launch waits for it.
"""

# Windows, which lacks much of this, only imports `remove_tree` and the constants.
# mypy: disable-error-code="attr-defined, no-any-return"

import _signal as signal  # type: ignore[import-not-found]
import marshal
import os
import select
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
OWED = "teardown.json"
OWED_SECONDS = 45  # more than a teardown may take


def descendants(group: int) -> list[int]:
    children: dict[int, list[int]] = {}
    found = [os.getpid()]
    if sys.platform == "linux":
        for name in filter(str.isdigit, os.listdir("/proc")):
            try:
                with open(f"/proc/{name}/stat", "rb") as stat:
                    children.setdefault(int(stat.read().rpartition(b")")[2].split()[1]), []).append(int(name))
            except (OSError, IndexError):
                continue
    else:
        # With no subreaper, an orphan is known by the process group that it was started in.
        with os.popen("/bin/ps -A -o pid= -o ppid= -o pgid= -o stat=") as listing:
            for pid, parent, its_group, state in map(str.split, listing):
                if not state.startswith("Z") and (int(parent) != found[0] or int(its_group) == group):
                    children.setdefault(found[0] if int(its_group) == group else int(parent), []).append(int(pid))
    for ancestor in found:
        found += children.pop(ancestor, [])
    return found[1:]


def send(pids: list[int], number: int) -> None:
    for pid in pids:
        try:
            os.kill(pid, number)
        except OSError:
            continue


def tell(control: int, line: str) -> None:
    try:
        os.write(control, line.encode(errors="replace") + b"\n")
    except OSError:
        return


def reap(control: int, child: int) -> bool:
    """Collects those that have ended, and says whether any child is left."""
    while True:
        try:
            pid, status = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return False
        if not pid:
            return True
        if pid == child:
            tell(control, f"exit {os.waitstatus_to_exitcode(status)}")


def spawn(argv: list[str], env: dict[str, str], in_terminal: bool) -> int:
    """Not `posix_spawn`, which gives a session no terminal, and in a Python built for old systems no session either."""
    failed, failing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            if in_terminal:
                signal.signal(signal.SIGQUIT, signal.SIG_DFL)
                os.login_tty(os.dup(0))
            else:
                os.setsid()
            os.execve(argv[0], argv, env)
        except (OSError, ValueError) as error:
            tell(failing, str(getattr(error, "strerror", error)))
        finally:
            os._exit(1)
    os.close(failing)
    if cause := os.read(failed, 4096):
        raise ValueError(cause.decode().strip())
    return child


def start(control: int, argv: list[str], env: dict[str, str], in_terminal: bool) -> int:
    try:
        child = spawn(argv, env, in_terminal)
    except (OSError, ValueError) as error:
        tell(control, f"error {getattr(error, 'strerror', error)}")
        sys.exit(1)
    tell(control, f"pid {child}")
    # Holding the command's pipes would hide their end from whoever reads them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return child


def has_orphans(group: int) -> bool:
    """On Linux they are the keeper's own children."""
    if sys.platform != "linux":
        try:
            os.killpg(group, 0)
        except OSError:
            return False
    return sys.platform != "linux"


def is_released(control: int) -> bool:
    try:
        return not os.read(control, 4096)
    except OSError:
        return True


def watch(control: int, child: int, woken: int) -> bool:
    """Reports until it is time to end, and says whether any descendant may be left."""
    has_children = alive = True
    while True:
        # No signal tells of an orphan's end.
        ready = select.select([control, woken], [], [], 0.05 if alive and not has_children else None)[0]
        if control in ready:
            if is_released(control):
                return alive
            send(descendants(child) if alive else [], signal.SIGTERM)
        if woken in ready and set(os.read(woken, 4096)) - {signal.SIGCHLD}:
            return alive
        if alive and not (alive := (has_children := reap(control, child)) or has_orphans(child)):
            tell(control, "empty")


def is_owed(folder: str) -> bool:
    return bool(folder) and os.path.exists(os.path.join(folder, OWED))


def wait_for_teardown(control: int, child: int, folder: str) -> None:
    """A worker whose parent is killed runs its teardown, as it does when it is interrupted."""
    deadline = time.monotonic() + OWED_SECONDS
    while is_owed(folder) and time.monotonic() < deadline:
        reap(control, child)
        try:
            os.kill(child, 0)
        except OSError:
            return
        time.sleep(0.02)


def end_all(control: int, child: int, grace: float, woken: int) -> None:
    deadline = time.monotonic() + grace
    if grace:
        send(descendants(child), signal.SIGTERM)
    while reap(control, child) or (sys.platform != "linux" and descendants(child)):
        if time.monotonic() >= deadline:
            send(descendants(child), signal.SIGKILL)
        if time.monotonic() >= deadline + 10:  # not ours to signal, or stuck in the kernel
            return
        if select.select([woken], [], [], 0.02)[0]:
            os.read(woken, 4096)


def remove_tree(folder: str) -> None:
    """Removes what it can of a folder, however deep, even if a case made parts of it read-only."""
    todo, emptied = [] if os.path.islink(folder) else [folder], []
    while todo:
        path = todo.pop()
        try:
            os.chmod(path, 0o700)
            if len(path) > len(folder) + 100:  # moved up, before a path gets too long for the system
                os.rename(path, path := os.path.join(folder, os.urandom(8).hex()))
            emptied.append(path)
            entries = list(os.scandir(path))
        except OSError:
            continue
        todo += [entry.path for entry in entries if not remove_file(entry)]
    for path in reversed(emptied):
        try:
            os.rmdir(path)
        except OSError:
            continue


def remove_file(entry: os.DirEntry[str]) -> bool:
    """Removes a file or a link. Returns False for a folder."""
    try:
        is_link = entry.is_symlink()
        if sys.platform == "win32":
            is_link = bool(entry.stat(follow_symlinks=False).st_reparse_tag)  # a junction too
            if not is_link:
                os.chmod(entry.path, 0o700)
        if not is_link and entry.is_dir():
            return False
        os.unlink(entry.path)
    except OSError:
        pass
    return True


def main() -> None:
    control = int(sys.argv[1])
    os.set_inheritable(control, False)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    with open(control, "rb", closefd=False) as orders:
        order = marshal.load(orders)
    if sys.argv[2:]:
        child = int(sys.argv[2])
        os.kill(os.getpid(), signal.SIGCHLD)  # it may have ended already
    else:
        child = start(control, order["argv"], order["env"], order.get("in_terminal", False))
    if watch(control, child, woken):  # or else the number of its group may be another's by now
        wait_for_teardown(control, child, order["remove"])
        end_all(control, child, order["grace"], woken)
    if order["remove"] and not is_owed(order["remove"]):
        remove_tree(order["remove"])


if __name__ == "__main__":
    main()
    os._exit(0)
