"""What becomes of a session's connections: which reach a fixture, which are passed on and which are refused."""

import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from e2eplan.base.errors import Blocked, Failure
from e2eplan.base.hosts import names_that_fit
from e2eplan.base.source import Position
from e2eplan.network.addresses import Address
from e2eplan.network.callers import Caller, program_at
from e2eplan.network.traffic import Entry, Traffic
from e2eplan.network.upstream import Unreachable

OFFLINE = "the network is offline"
_HOSTS_NAMED = 20


class NetworkHost(Protocol):
    """The session, as the proxy sees it."""

    def journal(self, caller: Caller, entry: Entry) -> None: ...
    def learn_keys(self, headers: dict[str, str]) -> None: ...
    def note(self, text: str) -> None: ...
    def warn(self, text: str) -> None: ...
    def fail(self, failure: Failure | Blocked) -> None: ...


class StandIn(NamedTuple):
    fixture: str
    at: Position | None
    # Where a plugin's server listens. One of our own is reached within this process, and learns of any TLS.
    server: Address | Callable[[bool], Awaitable[socket.socket]]
    port: int | None = None  # the only one at which the real host listens


class Rules:
    def __init__(self, host: NetworkHost, closed_at: Position | None, ignored: Sequence[str] = ()) -> None:
        self.host = host
        self.traffic = Traffic(host.journal)
        self.offline: set[str | None] = set()  # names of apps; None is the commands, and an app without a name
        self.stand_ins: dict[str, StandIn] = {}
        self.fixture_ports: set[int] = set()
        self._closed_at, self._ignored = closed_at, set(ignored)
        self._refused: set[str] = set()
        self._trusting: set[tuple[Caller, str]] = set()

    def stand_in(self, address: Address) -> StandIn | None:
        return next((self.stand_ins[name] for name in names_that_fit(address.host) if name in self.stand_ins), None)

    def ignores(self, host: str) -> bool:
        names = {*names_that_fit(host)}
        return bool(names & self._ignored) and not names & self.stand_ins.keys()

    def cuts(self, caller: Caller, address: Address) -> bool:
        """A machine that is offline still reaches its own servers."""
        remote = not address.is_local or address.port in self.fixture_ports
        return remote and caller.goes_offline and caller.app in self.offline

    def admit(self, caller: Caller, address: Address, asked: str, from_port: int) -> None:
        """Raises Unreachable for what is refused. `asked` is the request, or else the address."""
        if self.ignores(address.host):
            raise Unreachable("the host is in `ignore_hosts`")
        if (stand_in := self.stand_in(address)) and stand_in.port not in (None, address.port):
            message = f"fixture `{stand_in.fixture}` answers at port {stand_in.port}, and refused {asked}"
            self.host.fail(Failure(message, [f"it came from {caller}"], stand_in.at))
            raise Unreachable("nothing listens at that port")
        if self._closed_at and not (address.is_local or stand_in):
            if caller.process == "child" and not self._refused:  # only the first is shown, and the search is slow
                caller = replace(caller, program=program_at(from_port))
            if 0 < len(self._refused) < _HOSTS_NAMED and address.host not in self._refused:
                self.host.note(f"the closed network refused {address.host} too")
            self._refused.add(address.host)
            cure = f"to answer it, give a fixture `hosts: [{address.host}]`; to let it fail, add it to `ignore_hosts`"
            details = [f"it came from {caller}", cure]
            failure = Failure(f"the network is closed, and refused {asked}", details, self._closed_at)
            failure.app = caller.app
            self.host.fail(failure)
            raise Unreachable("the network is closed")
        if self.cuts(caller, address):
            raise Unreachable(OFFLINE, "ENETUNREACH")

    def hid_refusal(self, caller: Caller, address: Address) -> None:
        """A proxy has accepted the connection already, so it cannot refuse it as a dead port does."""
        if address.is_local and caller.process != "request" and not self.cuts(caller, address):
            self.host.warn(
                f"nothing listens at {address}, but {caller} got another error than a refused connection, "
                "as `offline` and `process: all` lead loopback through the runner's proxy"
            )

    def handshake_ended(self, caller: Caller, address: Address, stand_in: StandIn, error: Exception | None) -> None:
        client = caller, address.host
        reason = getattr(error, "reason", None)  # OpenSSL's
        if error is None:
            self._trusting.add(client)
        # Node rejects a certificate by hanging up. So does a client that no longer needs the connection.
        elif reason or not (caller.process == "chromium" or client in self._trusting):
            cause = reason.lower().replace("_", " ") if reason else "it hung up during the TLS handshake"
            cure = "it may pin its certificates, or ignore SSL_CERT_FILE and NODE_EXTRA_CA_CERTS"
            message = f"a client rejected the certificate with which `{stand_in.fixture}` answers for {address.host}"
            failure = Failure(message, [f"it was {caller}: {cause}", cure], stand_in.at)
            failure.app = caller.app
            self.host.fail(failure)
        elif caller.process != "chromium":
            self.host.note(
                f"{caller} hung up on {address.host} in a TLS handshake; it may have rejected the certificate"
            )
