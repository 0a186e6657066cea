"""A child process of the server, which answers calls."""

from functools import partial

from e2eplan.authoring.children.answering import Answerer
from e2eplan.authoring.mcp_server import commands, tools
from e2eplan.authoring.mcp_server.looking import look
from e2eplan.authoring.mcp_server.recorder import Recorder
from e2eplan.authoring.mcp_server.reply import Said, ToolReply
from e2eplan.authoring.mcp_server.topics import explain
from e2eplan.authoring.recording.draft import Draft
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
        if isinstance(call, tools.RunCall | tools.ListCall | tools.LintCall | tools.HelpCall):
            forget_plugins()
        match call:
            case tools.RunCall():
                return await commands.run(call, self._pool, lambda line: self.parent.tell(Said(line=line)))
            case tools.ListCall():
                return commands.list_cases(call)
            case tools.LintCall():
                return commands.lint(call)
            case tools.HelpCall():
                return explain(call)
            case tools.OpenCall():
                own = call.model_dump(include={"env", "fixtures", "prepare"})
                draft = Draft(self.redactor, call.plan, call.app, call.apps, own)
                return ToolReply(text="") if isinstance(call, tools.TryOpen) else await self._open(draft, call.headed)
            case tools.LookCall():
                return await look(self._recorder, call)
            case tools.DoCall():
                return await self._recorder.do(call)
            case tools.CheckCall():
                return await self._recorder.check(call)
            case tools.SaveCall():
                return self._recorder.save(call)
        return await self._recorder.close()

    async def _open(self, draft: Draft, headed: bool) -> ToolReply:
        progress = partial(self.parent.progress, draft.project)
        self._recorder = Recorder(draft, self.parent.scratch, progress, headed=headed)
        reply = await self._recorder.open()
        if reply.is_error:
            return reply
        for hosted in self._recorder.context.apps:
            if hosted.name:
                reply.text += f"\nThe app `{hosted.name}` {'is up' if hosted.app else 'waits for `start`'}."
            if hosted.app and "display" in hosted.app.spec.takes:
                reply.text += "\n" + (await look(self._recorder, tools.LookCall(app=hosted.name or ""))).text
        return reply


async def main() -> None:
    await (process := ToolProcess()).serve(process.carry_out)
