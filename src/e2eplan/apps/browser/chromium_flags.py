"""The switches that Electron and the browser are both started with."""

from pathlib import Path

from e2eplan.system.binaries import why_no_chromium_sandbox

_FLAGS = (
    "--remote-debugging-port=0",
    # A covered or hidden window keeps its timers, so that a case does not depend on what lies on top.
    *("--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows"),
    "--disable-renderer-backgrounding",
    "--allow-pre-commit-input",  # or input to a page that has loaded, but is not drawn yet, is dropped
    "--force-color-profile=srgb",  # or a picture's colours would depend on the monitor
    # Leave the user's keychain and network alone.
    *("--password-store=basic", "--use-mock-keychain", "--disable-background-networking"),
    *("--disable-component-update", "--disable-dev-shm-usage"),
)


def chromium_flags(user_data: Path) -> list[str]:
    return [*_FLAGS, f"--user-data-dir={user_data}", *(["--no-sandbox"] if why_no_chromium_sandbox() else [])]
