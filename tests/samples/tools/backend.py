"""Usage: backend.py PORT

A small server. It is healthy from the third time that it is asked, and `/die` ends it. Port 0 lets it choose.
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    checks = 0

    def do_GET(self):
        Handler.checks += self.path == "/health"
        self.send_response(503 if self.path == "/health" and Handler.checks < 3 else 200)
        self.end_headers()
        self.wfile.write(f"{os.environ.get('GREETING')} from {os.path.basename(os.getcwd())}".encode())
        if self.path == "/die":
            print("the database is gone", flush=True)
            os._exit(7)


server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print(f"listening on {server.server_port}", flush=True)
server.serve_forever()
