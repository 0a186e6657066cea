"""The child process that analyses each script of a run with code coverage, while the workers go on with their cases.

Its scratch folder is the inbox. Its first line of input describes the project, and the second says that no more
scripts will come, which it answers once it has done them all.
"""

import json
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from e2eplan.app_code.analysis import analyse
from e2eplan.app_code.loaded import Facts, Inbox, Loaded, MapAwaited
from e2eplan.app_code.model import CoverageGap
from e2eplan.app_code.own_files import OwnFiles
from e2eplan.app_code.taken import Analysis
from e2eplan.base.memory import collected_at_the_end

_LOOK_SECONDS = 0.1


async def main() -> None:
    inbox, (root, listed) = Inbox(Path(sys.argv[1])), json.loads(sys.stdin.readline())
    sources, is_over = set(listed), threading.Event()

    @cache
    def files_of(*app_folders: Path) -> OwnFiles:
        return OwnFiles(Path(root), app_folders, lambda path: bool(sources) and str(path.resolve()) not in sources)

    def listen() -> None:
        sys.stdin.readline()
        is_over.set()

    threading.Thread(target=listen, daemon=True).start()
    was_over = False
    while not was_over:
        was_over = is_over.wait(_LOOK_SECONDS)
        if was_over:
            inbox.await_no_maps()
        for key, loaded, facts in inbox.waiting():
            with collected_at_the_end(), suppress(MapAwaited):
                inbox.answer(key, _analysis(loaded, facts, files_of(*facts.app_folders)))
    print(flush=True)
    sys.stdin.read()  # the folder goes with this process


def _analysis(loaded: Loaded, facts: Facts, files: OwnFiles) -> Analysis:
    try:
        analysis = analyse(loaded, files, facts.sandbox)
    except MapAwaited:
        raise
    except Exception as error:  # whatever an app loads, the other scripts must still be read
        analysis = Analysis(gaps=[CoverageGap(why=f"{loaded.url or 'a preload'} could not be read: {error!r}")])
    return analysis.reworded(lambda text: text.replace(facts.url, facts.redacted_url))
