"""Reads HTTP from the bytes of a connection, which it never changes or holds up."""

import re
from collections import deque
from collections.abc import Callable

import h11

from e2eplan.network.addresses import Address
from e2eplan.network.callers import Caller
from e2eplan.network.streams import HEAD_BYTES
from e2eplan.network.traffic import Entry, Traffic

_HTTP_1 = re.compile(rb"[A-Z-]+ (/|https?://|\* HTTP/1)")


def _parser(role: type[h11.CLIENT] | type[h11.SERVER], data: bytes = b"") -> h11.Connection:
    """Each message gets a new one, so that neither direction has to wait for the other."""
    parser = h11.Connection(role, HEAD_BYTES)
    if data:
        parser.receive_data(data)
    return parser


class HttpObserver:
    def __init__(
        self, traffic: Traffic, caller: Caller, address: Address, learn: Callable[[dict[str, str]], object]
    ) -> None:
        """`learn` is shown each request's headers, so that the keys in them are masked in the evidence."""
        self.secure = False
        self._traffic, self._caller, self._address, self._learn = traffic, caller, address, learn
        self._request: h11.Connection | None = _parser(h11.SERVER)
        self._reply: h11.Connection | None = None
        self._waiting: deque[tuple[h11.Request, Entry | None]] = deque()
        self._noted = self._is_websocket = False

    def asked(self, data: bytes) -> None:
        if self._is_websocket:
            return None
        if self._request is None or not (self._noted or _HTTP_1.match(data)):
            return self._give_up()
        self._request.receive_data(data)
        try:
            while self._request and (event := self._request.next_event()) is not h11.NEED_DATA:
                if isinstance(event, h11.Request):
                    self._begin(event)
                elif isinstance(event, h11.EndOfMessage):
                    self._request = _parser(h11.SERVER, self._request.trailing_data[0])
        except h11.RemoteProtocolError:
            self._give_up()

    def _give_up(self) -> None:
        """What cannot be read may hold any request."""
        self._request = None
        self._traffic.unread(self._caller, self._address)
        self._note_connection()

    def _note_connection(self, failure: str | None = None) -> None:
        if not self._noted:
            self._noted = True
            self._traffic.connected(self._caller, self._address, failure)

    def _begin(self, request: h11.Request) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in request.headers}
        self._learn(headers)
        scheme = ("ws" if headers.get("upgrade", "").lower() == "websocket" else "http") + "s" * self.secure
        url = request.target.decode()
        url = self._address.origin(scheme) + url if url.startswith("/") else url
        preflight = "access-control-request-method" in headers  # a browser's, which no page lists either
        entry = None if preflight else self._traffic.begin(self._caller, request.method.decode(), url)
        self._waiting.append((request, entry))
        self._noted = True

    def answered(self, data: bytes) -> None:
        if not self._noted:  # the server speaks first, as it does in SMTP
            self._request = None
            self._note_connection()
        try:
            while data and (self._reply or self._waiting):
                data = self._read_reply(data)
        except h11.ProtocolError:
            self._request = self._reply = None
            self.close("the reply is not HTTP")

    def _read_reply(self, data: bytes) -> bytes:
        """Returns what follows the reply's end."""
        if self._reply is None:
            self._reply = _parser(h11.CLIENT)
            request = self._waiting[0][0]
            headers = [(name, value) for name, value in request.headers if name == b"upgrade"]
            self._reply.send(h11.Request(method=request.method, target="/", headers=[(b"host", b"-"), *headers]))
            self._reply.send(h11.EndOfMessage())
        self._reply.receive_data(data)
        while (event := self._reply.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.InformationalResponse) and event.status_code != 101:
                continue
            if isinstance(event, h11.Response | h11.InformationalResponse) and (entry := self._waiting.popleft()[1]):
                self._traffic.end(entry, status=event.status_code)
            if isinstance(event, h11.InformationalResponse):
                self._is_websocket = dict(event.headers).get(b"upgrade", b"").lower() == b"websocket"
            if event is h11.PAUSED:  # it is another protocol from here on
                self._request = self._reply = None
                return b""
            if isinstance(event, h11.EndOfMessage):
                rest, self._reply = self._reply.trailing_data[0], None
                return rest
        return b""

    def refused(self, reason: str) -> None:
        self._note_connection(reason)
        self.close(reason)

    def close(self, failure: str) -> None:
        while self._waiting:
            if entry := self._waiting.popleft()[1]:
                self._traffic.end(entry, failure=failure)
