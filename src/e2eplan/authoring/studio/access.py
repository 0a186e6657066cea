"""Who gets in, and what is served over plain HTTP. The studio can run commands, so every request is checked."""

import mimetypes
import re
import secrets
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from e2eplan.report.bundle import REPORT_PAGE, one_page, report_styles

_PAGE = Path(__file__).parent / "page"
_STYLES = [*report_styles("theme", "layout", "failure", "events"), _PAGE / "studio.css", _PAGE / "editor.css"]
_SCRIPTS = [
    *(REPORT_PAGE / name for name in ("elements.js", "failure.js", "events.js")),
    *(_PAGE / f"{name}.js" for name in ("link", "feed", "cases", "dialogs", "typing", "script", "screen", "editor")),
    _PAGE / "main.js",
]
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)  # a tunnel may change the port


def _response(status: HTTPStatus, body: bytes, kind: str, policy: str = "frame-ancestors 'none'") -> Response:
    headers = {"Content-Type": kind, "Content-Length": str(len(body)), "Content-Security-Policy": policy}
    headers |= {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
    return Response(status, status.phrase, Headers(headers, Connection="close"), body)


def _refusal(status: HTTPStatus, why: str) -> Response:
    return _response(status, f"{why}\n".encode(), "text/plain")


class AccessControl:
    """The token is in the path, as a cookie would also go to every other port of this machine."""

    def __init__(self, evidence: Path) -> None:
        self.token = secrets.token_urlsafe(24)
        # Evidence holds the app's files, which must not learn the other.
        self._reading_token = secrets.token_urlsafe(24)
        self._evidence = evidence

    def answer(self, request: Request) -> Response | None:
        """None lets the WebSocket through."""
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        if len(hosts) != 1 or not _LOOPBACK.fullmatch(hosts[0]):
            return _refusal(HTTPStatus.FORBIDDEN, "The studio answers only to 127.0.0.1 and localhost.")
        if origins not in ([], own := [f"http://{hosts[0]}"]):
            return _refusal(HTTPStatus.FORBIDDEN, "The studio does not answer other sites.")
        token, _, rest = request.path.partition("?")[0].removeprefix("/").partition("/")
        if secrets.compare_digest(token.encode(errors="replace"), self._reading_token.encode()):
            return self._file(unquote(rest))
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return _refusal(HTTPStatus.FORBIDDEN, "Open the whole address that `e2e studio` printed.")
        if rest == "socket":
            return None if origins == own else _refusal(HTTPStatus.FORBIDDEN, "The socket is for the studio's page.")
        if rest:
            return _refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
        data = {"socket": f"/{self.token}/socket", "evidence": f"/{self._reading_token}/"}
        return _response(HTTPStatus.OK, one_page(_PAGE / "studio.html", _STYLES, _SCRIPTS, data), "text/html")

    def _file(self, name: str) -> Response:
        try:
            path = (self._evidence / name).resolve()
            in_run = path.relative_to(self._evidence.resolve()).parts[1:]
            content = path.read_bytes()
        except (OSError, ValueError):
            return _refusal(HTTPStatus.NOT_FOUND, "The evidence has no such file. Older runs are deleted.")
        kind = mimetypes.guess_type(path)[0] or "text/plain; charset=utf-8"
        if in_run == ("report.html",):
            return _response(HTTPStatus.OK, content, kind)
        return _response(HTTPStatus.OK, content, kind, "sandbox; frame-ancestors 'none'")
