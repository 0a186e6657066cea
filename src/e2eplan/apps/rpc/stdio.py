"""A headless app that speaks JSON-RPC in lines: an MCP server, an ACP agent, `codex app-server`."""

import asyncio
from contextlib import suppress

from e2eplan.apps.core.program import ProgramApp
from e2eplan.apps.rpc.app import RpcApp
from e2eplan.apps.rpc.spec import StdioSpec
from e2eplan.base import limits
from e2eplan.base.errors import Failure
from e2eplan.system.processes import PIPE


class StdioApp(RpcApp, ProgramApp):
    spec: StdioSpec
    stray_text = ("the app wrote text that is no JSON-RPC to stdout", "logs belong on stderr")

    _heard_from = False  # since its latest launch

    async def start(self) -> None:
        process = await self.launch(self.spec.command_line(), stderr=PIPE)
        assert process.stdout
        self._heard_from = False
        self.background(self._read(process.stdout))

    async def _read(self, lines: asyncio.StreamReader) -> None:
        try:
            async for line in lines:
                if line.strip():
                    await self.take(line)
                    self._heard_from = True
        except ValueError:
            raise Failure(f"the app wrote a line of more than {limits.MESSAGE_BYTES // 2**20} MB to stdout") from None

    async def transmit(self, text: str) -> None:
        assert self.process and self.process.stdin
        self.process.stdin.write(text.encode() + b"\n")
        with suppress(ConnectionError):  # its exit says more than the broken pipe does
            await self.process.stdin.drain()

    async def settle(self) -> None:
        """One that has said nothing may be about to fail at its start."""
        if self.process and not self._heard_from:
            self._heard_from = True
            await self.process.started_up()
        if self.process and self.process.returncode:
            await asyncio.sleep(0.2)  # `exited` is about to say how

    async def shut_down(self, way: str, seconds: float) -> bool:
        await self.settle()
        return await super().shut_down(way, seconds)

    async def exited(self, code: int) -> None:
        await super().exited(code)
        self.expect_no_replies()
