"""A session's proxy: its ports, and what makes a process use them."""

import asyncio
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from e2eplan.base.errors import Failure
from e2eplan.base.tasks import cancel_all
from e2eplan.network.callers import Caller, Process
from e2eplan.network.connection import Connection, listen
from e2eplan.network.needs import Needs
from e2eplan.network.rules import Rules
from e2eplan.network.upstream import OuterProxy

if TYPE_CHECKING:
    from e2eplan.network.authority import Authority

_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_LOOPBACK = "localhost,127.0.0.1,::1,0.0.0.0"
_LOOPBACK_IN_CHROMIUM = ("localhost", "*.localhost", "127.0.0.0/8", "[::1]")


class Gateway:
    """It may be made ahead of its session, for an app that is launched ahead. `rules` come with the session."""

    def __init__(self, needs: Needs) -> None:
        self.needs = needs
        self.rules: Rules | None = None
        self._listeners: dict[Caller, socket.socket] = {}
        self._accepting: list[asyncio.Task[None]] = []
        self._connections: dict[asyncio.Task[None], Connection] = {}

    @cached_property
    def authority(self) -> "Authority":
        from e2eplan.network.authority import Authority  # only `hosts` pays for importing cryptography

        return Authority()

    def port(self, caller: Caller) -> int:
        if caller not in self._listeners:
            self._listeners[caller] = listen()
            self._accepting.append(asyncio.create_task(self._accept(self._listeners[caller], caller)))
        return int(self._listeners[caller].getsockname()[1])

    def _is_ours(self, port: int) -> bool:
        return port in map(self.port, self._listeners)

    async def _accept(self, listener: socket.socket, caller: Caller) -> None:
        while True:
            try:
                accepted, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:  # the client has left already, or there are no descriptors for now
                await asyncio.sleep(0.05)
                continue
            if self.rules is None:
                accepted.close()
                continue
            connection = Connection(self.rules, caller, lambda host: self.authority.serving(host), self._is_ours)
            self._connections[task := asyncio.create_task(connection.serve(accepted))] = connection
            task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self._connections[task]
        if not task.cancelled() and (error := task.exception()) and self.rules:
            self.rules.host.fail(Failure(f"the runner's proxy could not pass a request on: {error!r}"))

    async def cut(self) -> None:
        """Ends the connections that the rules no longer allow."""
        await _end([task for task, connection in self._connections.items() if connection.is_cut])

    async def stop(self) -> None:
        await _end(self._accepting)
        for listener in self._listeners.values():
            listener.close()
        await _end(list(self._connections))

    def access_for(
        self, process: Process, env: Mapping[str, str], folder: Path, *, app: str | None = None, program: str = ""
    ) -> "ProxyAccess":
        """For a process that would get `env`. `folder` takes the certificates that it must trust."""
        return ProxyAccess(self, Caller(process, OuterProxy.of(os.environ, env), app, program), env, folder)


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(2):
            await cancel_all(tasks)


@dataclass(frozen=True)
class ProxyAccess:
    """How one app or command is led to the proxy."""

    gateway: Gateway
    caller: Caller
    _env: Mapping[str, str]
    _folder: Path

    def url(self, process: Process | None = None) -> str:
        return f"http://127.0.0.1:{self.gateway.port(replace(self.caller, process=process or self.caller.process))}"

    @cached_property
    def variables(self) -> dict[str, str]:
        spared = "" if self.gateway.needs.loopback else _LOOPBACK
        ours = {"http_proxy": self.url(), "https_proxy": self.url(), "no_proxy": spared}
        env = {name.upper(): value for name, value in ours.items()} | ({} if os.name == "nt" else ours)
        trust = self.gateway.authority.variables(self._env, self._folder) if self.gateway.needs.hosts else {}
        return env | trust | {"NODE_USE_ENV_PROXY": "1"}

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in self._env.items() if name.lower() not in _PROXY_VARIABLES}
        return kept | self.variables

    @property
    def _bypass(self) -> list[str]:
        """The first rule drops those that Chromium implies, which spare link-local addresses too."""
        return ["<-loopback>", *(() if self.gateway.needs.loopback else _LOOPBACK_IN_CHROMIUM)]

    def chromium_flags(self, process: Process) -> list[str]:
        flags = [f"--proxy-server={self.url(process)}", f"--proxy-bypass-list={';'.join(self._bypass)}"]
        if self.gateway.needs.hosts:
            flags.append(f"--ignore-certificate-errors-spki-list={self.gateway.authority.key_digest}")
        return flags

    @property
    def for_playwright(self) -> dict[str, str]:
        return {"server": self.url("chromium"), "bypass": ",".join(self._bypass)}

    @property
    def for_node(self) -> dict[str, Any]:
        """The options of `node_process/sockets.cjs`."""
        return {
            "port": self.gateway.port(self.caller),
            "loopback": self.gateway.needs.loopback and self.caller.goes_offline,
            "certificate": self.gateway.authority.certificate if self.gateway.needs.hosts else None,
            "variables": self.variables,
        }

    @property
    def for_the_hook(self) -> dict[str, Any]:
        """The options of `main_process/network.cjs`."""
        return self.for_node | {"chromiumProxy": self.url("chromium").removeprefix("http://"), "offline": self.offline}

    @property
    def offline(self) -> bool:
        return bool(self.gateway.rules and self.caller.app in self.gateway.rules.offline)

    def ignores(self, host: str) -> bool:
        return bool(self.gateway.rules and self.gateway.rules.ignores(host))
