"""The child process that lists, lints and runs plans. Its workers stay warm between calls."""

from e2eplan.authoring.children.answering import Answerer
from e2eplan.authoring.mcp_server import commands, judging, tools
from e2eplan.authoring.mcp_server.reply import Said, ToolReply
from e2eplan.authoring.mcp_server.topics import explain
from e2eplan.plan.project import forget_plugins
from e2eplan.run.core.pool import Pool
from e2eplan.worker.protocol import Message


class ToolProcess(Answerer):
    def __init__(self) -> None:
        super().__init__()
        self._pool = Pool()

    async def carry_out(self, call: Message) -> ToolReply:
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
        assert isinstance(call, tools.HelpCall)
        return explain(call)

    def _say(self, line: str) -> None:
        self.parent.tell(Said(line=line))


async def main() -> None:
    await (process := ToolProcess()).serve(process.carry_out)
