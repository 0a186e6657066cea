"""A JSON-RPC server on stdio that asks for leave before it adds."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "add":
        send(id="leave", method="permission", params={})
        send(method="told", params=json.loads(next(sys.stdin))["result"])
        send(id=request["id"], result=sum(request["params"]))
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "no such method"})
