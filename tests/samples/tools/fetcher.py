"""Usage: fetcher.py [NAME=VALUE...] [URL...]

Prints the body at each URL, or "failed", as a client that honours proxy variables. With no URL it is a stdio app, whose
every method fetches its `url`.
"""

import json
import os
import sys
from http.client import HTTPException
from urllib.request import urlopen


def fetch(url):
    try:
        return urlopen(url).read().decode()
    except (OSError, HTTPException):
        return "failed"


urls = sys.argv[1:]
while urls and "://" not in urls[0]:
    os.environ.update([urls.pop(0).split("=")])
if urls:
    print(*map(fetch, urls), end="")
else:
    for request in map(json.loads, sys.stdin):
        print(
            json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": fetch(request["params"]["url"])}), flush=True
        )
