"""A JSON-RPC server on stdio that keeps a diary in its home.

At the end of its input it exits with LAST_CODE, or with STUBBORN it stays.
"""

import json
import os
import sys
import time
from pathlib import Path

diary = Path.home() / "diary.txt"
METHODS = {
    "write": lambda text: diary.write_text(text),
    "read": lambda: diary.read_text() if diary.exists() else "",
    "launch": lambda: {"args": sys.argv[1:], "mood": os.environ.get("MOOD")},
    "exit": lambda code: os._exit(code),
}

sys.stderr.reconfigure(newline="\n")
print("open", file=sys.stderr, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    result = METHODS[request["method"]](**request.get("params", {}))
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
print("closed in good order", file=sys.stderr, flush=True)
time.sleep(60 if os.environ.get("STUBBORN") else 0)
sys.exit(int(os.environ.get("LAST_CODE", 0)))
