"""How the studio's child processes change what the page shows."""

from typing import Any

from e2eplan.authoring.children.answering import Answerer
from e2eplan.authoring.studio.messages import Post


class PagePoster(Answerer):
    def __init__(self) -> None:
        super().__init__()
        self._posted: dict[str, Any] = {}

    def post(self, key: str, value: Any) -> None:
        """`value` must not be changed afterwards."""
        if self._posted.get(key) != value:
            self._posted[key] = value
            self.parent.tell(Post(key=key, value=value))
        if value is None:
            self._posted.pop(key, None)
