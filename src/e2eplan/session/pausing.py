"""Ends apps and fixtures' programs while a state's files are copied, and starts them again."""

from collections.abc import Iterable

from e2eplan.base.errors import Failure
from e2eplan.session.context import RunContext

_QUIT_SECONDS = 10.0


async def quit_each(context: RunContext, names: Iterable[str | None], *, or_kill: bool = False) -> list[str | None]:
    """Returns those that were running. `or_kill` is for where nothing that they have not saved is needed."""
    ended = []
    for name in (name for name in names if context.startable(name).is_running):
        has_quit = await context.stop(name, "quit", _QUIT_SECONDS)
        if or_kill and context.startable(name).is_running:
            await context.stop(name, "kill", _QUIT_SECONDS)
        elif not (has_quit or or_kill):
            cure = "what it has not saved would be lost; to go on without that, end with `stop` and `how: kill`"
            raise Failure(f"{f'`{name}`' if name else 'the app'} did not quit when asked", [cure])
        ended.append(name)
    return ended


async def start_again(context: RunContext, names: Iterable[str | None]) -> None:
    for name in names:
        await context.startable(name).start((), {})
