"""An Electron app's menus, as a person chooses in them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from e2eplan.apps.electron.app import ElectronApp
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.written import literal, plain
from e2eplan.base.errors import Failure, UsageError
from e2eplan.session.context import RunContext

Item = dict[str, Any]
_ICON = "Click the icon"


def hooked(context: RunContext) -> ElectronApp | None:
    """The app, if its main process is within reach."""
    app = context.hosted and context.hosted.electron
    return app if app and not app.unseen("native") else None


def paths_in(items: list[Item]) -> Iterator[list[str]]:
    """The labels that lead to each item that can be chosen."""
    for item in (item for item in items if item["enabled"]):
        yield from ([item["label"], *rest] for rest in (paths_in(item["items"]) if item["items"] else [[]]))


async def _trays(app: ElectronApp) -> list[Item]:
    trays = await app.main.call_hook("trays")
    usable = {"enabled": True, "checked": False}
    icon = {"label": _ICON, **usable, "items": []}
    return [
        {"label": f"Tray icon {number}" if trays[1:] else "Tray icon", **usable, "items": [icon, *tray["items"]]}
        for number, tray in enumerate(trays, 1)
    ]


async def menus_of(context: RunContext) -> list[Item]:
    if (app := hooked(context)) is None:
        return []
    bar = []
    with suppress(Failure):  # an app that lives in its tray may have no window
        page = await app.page()
        bar = await app.main.call_hook(
            "barItems", next((it["id"] for its, it in await app.windows.described() if its is page), None)
        )
    return [*bar, *await _trays(app)]


async def choose_in_menu(context: RunContext, transcript: Transcript, labels: list[str]) -> None:
    """In the context menu that is open, or else in the menu bar."""
    entry = transcript.add(context, {"menu": [literal(label, context) for label in labels]})
    try:
        await context.electron_app("`menu`").choose_menu(labels)
    except Failure:
        if context.window_app.is_running:  # or else the item has ended it
            transcript.rewrite(context, [entry], [])
            raise


async def choose_item(context: RunContext, transcript: Transcript, path: list[str]) -> None:
    """`path` leads through what `menus_of` gives."""
    if (app := hooked(context)) is None or path not in paths_in(await menus_of(context)):
        raise UsageError(f"the app has no menu item {' > '.join(path)} that can be chosen")
    trays = [tray["label"] for tray in await _trays(app)]
    if path[0] not in trays:
        return await choose_in_menu(context, transcript, path)
    nth, labels = trays.index(path[0]), [] if path[1:] == [_ICON] else path[1:]
    step = {"tray": [literal(label, context) for label in labels] or None}
    transcript.add(context, step | ({"nth": plain(nth)} if trays[1:] else {}))
    await app.main.call_hook("useTray", labels, nth)
    return None
