"""The child process that holds the open app."""

from functools import partial
from pathlib import Path

from e2eplan.authoring.children.answering import Answerer
from e2eplan.authoring.mcp_server import tools
from e2eplan.authoring.mcp_server.looking import look
from e2eplan.authoring.mcp_server.recorder import Recorder
from e2eplan.authoring.mcp_server.reply import ToolReply
from e2eplan.authoring.recording.draft import Draft
from e2eplan.worker.protocol import Message


class AppProcess(Answerer):
    _recorder: Recorder  # the server sends nothing that needs it before `open` has succeeded

    async def carry_out(self, call: Message) -> ToolReply:
        reply = await self._answer(call)
        reply.text = self.redactor.text(reply.text)
        return reply

    async def _answer(self, call: Message) -> ToolReply:
        match call:
            case tools.TryOpen():
                own = call.model_dump(include={"from_", "env", "fixtures", "prepare"})
                draft = Draft(self.redactor, call.plan, call.app, call.apps, own)
                progress = partial(self.parent.progress, draft.project)
                self._recorder = Recorder(draft, self.parent.scratch, progress, Path(call.store), headed=call.headed)
                return ToolReply(text="")
            case tools.OpenCall():
                return await self._recorder.open()
            case tools.LookCall():
                return await look(self._recorder, call)
            case tools.DoCall():
                return await self._recorder.do(call)
            case tools.CheckCall():
                return await self._recorder.check(call)
            case tools.SaveCall():
                return self._recorder.save(call)
        return await self._recorder.close()


async def main() -> None:
    await (process := AppProcess()).serve(process.carry_out)
