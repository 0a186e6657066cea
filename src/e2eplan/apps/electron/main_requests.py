"""Our side of `main_process/requests.cjs`: the requests that the main process has made."""

from typing import Any

from e2eplan.base.latest import Latest


class MainRequests:
    def __init__(self) -> None:
        self.made = Latest()
        self._unanswered: dict[str, dict[str, Any]] = {}

    def begin(self, key: str, method: str, url: str) -> None:
        self._unanswered[key] = {"method": method, "url": url, "status": None, "failure": None}
        self.made.append(self._unanswered[key])

    def end(self, key: str, **outcome: Any) -> None:
        self._unanswered.pop(key, {}).update(outcome)
