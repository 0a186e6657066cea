"""A child process of the server, which answers calls."""

from functools import partial
from pathlib import Path

from e2eplan.authoring.children.answering import Answerer
from e2eplan.authoring.mcp_server import commands, judging, tools
from e2eplan.authoring.mcp_server.looking import look
from e2eplan.authoring.mcp_server.recorder import Recorder, draft_for
from e2eplan.authoring.mcp_server.reply import Said, ToolReply
from e2eplan.authoring.mcp_server.topics import explain
from e2eplan.plan.project import forget_plugins
from e2eplan.run.core.pool import Pool
from e2eplan.worker.protocol import Message


class ToolProcess(Answerer):
    _recorder: Recorder  # the server sends nothing that needs it before `open` has succeeded

    def __init__(self) -> None:
        super().__init__()
        self._pool = Pool()

    async def carry_out(self, call: Message) -> ToolReply:
        reply = await self._answer(call)
        reply.text = self.redactor.text(reply.text)
        return reply

    async def _answer(self, call: Message) -> ToolReply:
        if isinstance(call, tools.RunCall | tools.ProveSaved | tools.ListCall | tools.LintCall | tools.HelpCall):
            forget_plugins()
        match call:
            case tools.RunCall():
                return await judging.run(call, self._pool, self._say)
            case tools.ProveSaved():
                return await judging.prove(call, self._pool, self._say)
            case tools.ListCall():
                return commands.list_cases(call)
            case tools.LintCall():
                return commands.lint(call)
            case tools.HelpCall():
                return explain(call)
            case tools.OpenWithStore():
                draft = draft_for(call, self.redactor)
                progress = partial(self.parent.progress, draft.project)
                self._recorder = Recorder(draft, self.parent.scratch, progress, Path(call.store), headed=call.headed)
                return await self._recorder.open()
            case tools.TryOpen():
                draft_for(call, self.redactor)
                return ToolReply(text="")
            case tools.LookCall():
                return await look(self._recorder, call)
            case tools.DoCall():
                return await self._recorder.do(call)
            case tools.CheckCall():
                return await self._recorder.check(call)
            case tools.SaveCall():
                return self._recorder.save(call)
        return await self._recorder.close()

    def _say(self, line: str) -> None:
        self.parent.tell(Said(line=line))


async def main() -> None:
    await (process := ToolProcess()).serve(process.carry_out)
