"""Our side of `node_process/network.cjs`: the hook for Node, its requests, and the programs that lack it."""

import json
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.apps.core import scripts
from e2eplan.base.growing_file import GrowingFile
from e2eplan.base.latest import KEPT_ENTRIES, Latest

if TYPE_CHECKING:
    from e2eplan.network.gateway import ProxyAccess

_INSTALL = f"{scripts.module('apps/instrument/node_process/network')}.install"
_CONFINED = re.compile(r"(^|\s)--(experimental-)?permission\b")  # such a Node may not read the hook


class NodeNetwork:
    """Of one app, or of the `run` steps. `keep` is told of each request that failed."""

    def __init__(self, folder: Path, keep: Callable[[str, str], None] = lambda what, text: None) -> None:
        self._folder, self._keep, self._file = folder, keep, folder / f"requests-{id(self):x}.jsonl"
        self._reports = GrowingFile(self._file)
        self._made = Latest()
        self._sent = Latest()  # pieces, each with its `request`
        self._latest: dict[str, dict[str, Any]] = {}  # by key, as a body may outlast the start of the reply
        self._unanswered: dict[str, dict[str, Any]] = {}
        self._started: dict[int, str] = {}  # names, by process id
        self._hooked: set[int] = set()

    def statement(self, proxy: "ProxyAccess | None", hook: Path | None) -> str:
        """With which a process or a thread installs the hook, and has its children require the file `hook`."""
        settings = {"file": str(self._file), "hook": hook and str(hook), "proxy": proxy and proxy.for_node}
        return scripts.called(_INSTALL, settings)

    def hook(self, proxy: "ProxyAccess | None") -> Path:
        """A Node that is too old for it goes on, and counts as a program that we cannot look into."""
        file = self._folder / f"network-{zlib.crc32(self.statement(proxy, None).encode()):x}.cjs"
        if not file.exists():
            script = f"try {{ if (!process.sandboxed) {self.statement(proxy, file)}; }} catch (error) {{}}\n"
            file.write_text(script, encoding="utf-8")
        return file

    def hooked(self, proxy: "ProxyAccess", command: Sequence[str]) -> dict[str, str]:
        """The environment for a program that may be Node, or may start it."""
        env = proxy.environment
        is_confined = _CONFINED.search(" ".join([*command, env.get("NODE_OPTIONS", "")]))
        return env if is_confined else env | scripts.requiring(self.hook(proxy), env)

    def take(self, event: str, facts: dict[str, Any], process: str = "main") -> None:
        match event:
            case "request":
                self._begin(**facts)
            case "sent" if request := self._latest.get(facts.pop("key")):
                self._sent.append(facts | {"request": request, "process": process})
            case "response":
                self._end(**facts)
            case "started":
                self.started(**facts)
            case "hooked":
                self._hooked.add(facts["pid"])

    def started(self, pid: int, command: Sequence[str]) -> None:
        is_ours = any(word.startswith(str(scripts.FOLDER)) for word in command)  # as the relay to an MCP fixture is
        runs_no_script = Path(command[0]).stem == "node" and [*command[1:]] in (["-v"], ["--version"])
        if not (is_ours or runs_no_script):
            self._started[pid] = Path(command[0]).name

    def _begin(self, key: str, method: str, url: str) -> None:
        self._unanswered[key] = {"method": method, "url": url, "status": None, "failure": None}
        self._made.append(self._unanswered[key])
        self._latest[key] = self._unanswered[key]
        if len(self._latest) > KEPT_ENTRIES:
            del self._latest[next(iter(self._latest))]

    def _end(self, key: str, status: int | None, failure: str | None) -> None:
        if request := self._unanswered.pop(key, None):
            request.update(status=status, failure=failure)
            if (status or 0) >= 400 or (failure and "abort" not in failure.lower()):
                self._keep(f"{request['method']} {request['url'][:200]}", str(status or failure))

    def _catch_up(self) -> None:
        for line in self._reports.new_lines():
            with suppress(ValueError):  # a full disk may have cut it short
                self.take(**json.loads(line), process="child")

    def forget(self) -> None:
        """A program that we cannot look into stays a gap for as long as it runs."""
        import psutil

        self._catch_up()
        self._made, self._sent, self._unanswered, self._latest = Latest(), Latest(), {}, {}
        self._started = {pid: name for pid, name in self._started.items() if psutil.pid_exists(pid)}

    @property
    def requests(self) -> Latest:
        self._catch_up()
        return self._made

    def sent(self) -> tuple[list[dict[str, Any]], str | None]:
        """Each request with its `headers` and its `body`, and why some of that may be missing."""
        whole: dict[int, dict[str, Any]] = {
            id(it): it | {"headers": {}, "body": bytearray(), "is_cut": False} for it in self.requests
        }
        for piece in self._sent:
            if entry := whole.get(id(piece["request"])):
                pairs = (line.partition(": ") for line in piece["headers"] if line)
                entry["headers"] |= {name.lower(): value for name, _, value in pairs}
                entry["body"] += piece["body"].encode(errors="replace")
                entry["process"] = piece["process"]
                entry["is_cut"] |= piece["is_cut"]
        return [it for it in whole.values() if "process" in it], self._sent.gap

    @property
    def gap(self) -> str | None:
        """Why some requests may have gone unseen."""
        self._catch_up()
        names = dict.fromkeys(f"`{name}`" for pid, name in self._started.items() if pid not in self._hooked)
        if not names:
            return None
        return f"the runner cannot look into {', '.join([*names][:5])}, which may have sent requests unseen"
