"""Where the files of a case's apps are."""

from contextlib import suppress
from pathlib import Path

from e2eplan.base.errors import Blocked, Failure
from e2eplan.plan.plans import Case
from e2eplan.run.build.app_needs import needs_of
from e2eplan.session.settings import Settings
from e2eplan.system.binaries import find_executable, package_of


def folders_of_apps(case: Case, settings: Settings) -> frozenset[Path]:
    """Each app's own folder, and the one that it is built in. An app at a URL has none."""
    folders = set()
    with suppress(Failure, Blocked):
        for app in needs_of(case, settings):
            folders |= {app.build.folder} if app.build else set()
            if app.place and app.kind.is_package:
                package = package_of(find_executable(app.place))
                folders |= {it for it in (package / "resources", package / "Contents/Resources") if it.is_dir()}
            elif app.place and app.place.is_dir():
                folders.add(app.place)
            elif app.place:
                folders.add(next((it for it in app.place.parents if (it / "package.json").is_file()), app.place.parent))
    return frozenset(folders)
