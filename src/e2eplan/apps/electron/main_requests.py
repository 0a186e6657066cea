"""Our side of `main_process/requests.cjs`: the requests that the main process has made."""

from typing import Any

from e2eplan.apps.core.errors import AppErrors
from e2eplan.base.latest import Latest


class MainRequests:
    def __init__(self, errors: AppErrors) -> None:
        self._errors = errors
        self.made = Latest()
        self._unanswered: dict[str, dict[str, Any]] = {}

    def begin(self, key: str, method: str, url: str) -> None:
        self._unanswered[key] = {"method": method, "url": url, "status": None, "failure": None}
        self.made.append(self._unanswered[key])

    def end(self, key: str, status: int | None, failure: str | None) -> None:
        if request := self._unanswered.pop(key, None):
            request.update(status=status, failure=failure)
            if (status or 0) >= 400 or (failure and "abort" not in failure.lower()):
                self._errors.keep(f"{request['method']} {request['url'][:200]}", str(status or failure))
