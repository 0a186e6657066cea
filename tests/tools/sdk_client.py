"""Usage: sdk_client.py JOB_JSON

Drives an MCP server with the official SDK's client, and prints what it saw as JSON. The job holds `server` (a URL, or a
command as a list), `mode`, `answer` (to any question) and `do`: a list of [method of Client, *arguments].
"""

import asyncio
import json
import sys

import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError


def plain(model):
    return model.model_dump(by_alias=True, mode="json", exclude_none=True)


async def run(job):
    seen = {"questions": [], "progress": [], "results": []}

    async def on_question(_context, params):
        seen["questions"].append(plain(params))
        return types.ElicitResult(**job["answer"])

    async def on_progress(progress, total, message):
        seen["progress"].append([progress, total, message])

    server = job["server"]
    if isinstance(server, list):
        server = StdioServerParameters(command=server[0], args=server[1:])
    async with Client(server, mode=job.get("mode", "auto"), elicitation_callback=on_question) as client:
        seen["protocol"] = client.protocol_version
        for method, *arguments in job["do"]:
            options = {"progress_callback": on_progress} if method == "call_tool" else {}
            try:
                seen["results"].append(plain(await getattr(client, method)(*arguments, **options)))
            except MCPError as error:
                seen["results"].append({"error": plain(error.error)})
    return seen


if __name__ == "__main__":
    print(json.dumps(asyncio.run(run(json.loads(sys.argv[1])))))
