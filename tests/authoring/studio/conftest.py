"""A studio that runs in a copy of `shop/`, and a client that speaks to it as its page does."""

import itertools
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from harness import E2E, TESTS, Project
from websockets.sync.client import connect

PATIENCE = 60


class Tab:
    def __init__(self, socket):
        self.board = {}
        self._socket, self._tickets = socket, itertools.count(1)

    def _hear(self, seconds=PATIENCE):
        self.board |= (message := json.loads(self._socket.recv(seconds))).get("posts", {})
        return message

    def send(self, kind, **fields):
        self._socket.send(json.dumps({"kind": kind, "ticket": (ticket := next(self._tickets)), **fields}))
        return ticket

    def answer(self, kind, **fields):
        ticket = self.send(kind, **fields)
        while (message := self._hear()).get("ticket") != ticket:
            pass
        return message

    def ask(self, kind, **fields):
        answer = self.answer(kind, **fields)
        assert answer["error"] is None, answer["error"]
        return answer["value"]

    def until(self, key, holds=bool):
        deadline = time.monotonic() + PATIENCE
        try:
            while not (self.board.get(key) and holds(self.board[key])):
                self._hear(deadline - time.monotonic())
        except TimeoutError:
            pytest.fail(f"{key} stayed {self.board.get(key)}")
        return self.board[key]

    def open(self, **fields):
        self.ask("OpenCase", **fields)
        return self.until("editor", lambda editor: editor["state"] in ("ready", "ended", "lost"))


class Studio:
    def __init__(self, project):
        self.project = project
        self.process = subprocess.Popen(
            [*E2E, "studio", "--no-open", "--workers", "2"],
            cwd=project.root,
            env=project.env,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.origin = re.match("http://[^/]+", self.address)[0]
        self.socket = f"ws{self.address.removeprefix('http')}socket"

    @contextmanager
    def tab(self):
        with connect(self.socket, origin=self.origin, proxy=None, max_size=None) as socket:
            yield Tab(socket)

    def end(self):
        self.process.terminate()
        return self.process.communicate(timeout=PATIENCE)[0]


@pytest.fixture
def shop(tmp_path):
    project = Project(tmp_path / "shop")
    shutil.copytree(TESTS / "samples/shop", project.root, dirs_exist_ok=True)
    yield project
    project.assert_nothing_left(patience=10)
    project.sandboxes.rmdir()


@pytest.fixture
def studio(shop):
    yield (started := Studio(shop))
    if started.process.poll() is None:
        started.end()
