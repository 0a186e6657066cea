"""A plugin's fixture that stands in for hosts."""

import pytest
from harness import case_text

pytestmark = pytest.mark.fast

PLUGIN = """
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from e2eplan.api import Fixture, StandsInForHosts, fixture

class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"{self.headers['Host']} {self.path}".encode())

@fixture
class Echoing(StandsInForHosts):
    kind = "echo"
    gives = ("url",)
    silent: bool = False

    async def start(self, host):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Echo)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return Fixture() if self.silent else Fixture(url=f"http://127.0.0.1:{server.server_port}")
"""


def test_requests_to_its_hosts_reach_its_server_and_no_others_do(project):
    project.write("e2e.yaml", "plugins: [mine.py]")
    project.write("mine.py", PLUGIN)

    def case(name, url, more=""):
        probe = f"{{request: GET {url}, pick: body, equals: api.example.test /a}}"
        return case_text(name, "", probe, fixtures=f"{{api: {{echo: {{hosts: api.example.test{more}}}}}}}")

    cases = [
        case("passed-plain", "http://api.example.test/a"),
        case("passed-secure", "https://api.example.test/a"),
        case("failed-another-host  # says: the network is closed", "https://other.example.test/a"),
        case("failed-no-address  # says: must give a `url`", "https://api.example.test/a", ", silent: true"),
    ]
    project.check_plan(project.write("plans/plan.yaml", "network: closed\ncases:\n" + "".join(cases)))
