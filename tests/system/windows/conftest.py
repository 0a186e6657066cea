"""`scripts/wine` runs these tests. In them, the `e2e` command is that of Windows' own Python."""

import os

import harness
import pytest


@pytest.fixture(autouse=True)
def under_wine(monkeypatch):
    python = ["sh", "-c", 'true | wine "$@"', "sh", os.environ["E2E_WINDOWS_PYTHON"]]  # it needs a pipe for its input
    monkeypatch.setattr(harness, "E2E", [*python, "-m", "e2eplan"])
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
