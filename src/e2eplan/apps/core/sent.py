"""A request with all that it carried, for a check that something was not sent."""

import re
from typing import Any

from e2eplan.base.readings import Gap, Reading, ViewEntry, WiderText, unescaped, url_decoded

_CLIENTS_HEADER = re.compile(
    r"accept|user-agent$|sec-|origin$|referer$|content-(type|length)$|upgrade-|host$|connection$|transfer-|:"
)
_CUT = Gap("only the first megabyte of a body is kept")


def with_body(sent: dict[str, Any]) -> ViewEntry:
    """The headers are searched, but a failure does not show them, as any of them may hold a credential."""
    text = Reading((sent["body"] or b"").decode(errors="replace"), (_CUT,) * sent.get("is_cut", False))
    own = [f"{name}: {value}" for name, value in sent.get("headers", {}).items() if not _CLIENTS_HEADER.match(name)]
    headers = Reading("…", wider=tuple(WiderText("…", it) for it in own))
    carried = {"url": url_decoded(Reading(sent["url"])), "body": unescaped(url_decoded(text)), "headers": headers}
    return ViewEntry({key: sent[key] for key in ("method", "url", "status", "failure")} | carried)
