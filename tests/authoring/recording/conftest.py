import asyncio
import shutil

import pytest
from harness import TESTS
from person import PASSWORD, recording


@pytest.fixture
def replayed(project, monkeypatch):
    """Records what a scene does, and runs the plan that comes of it."""
    shutil.copytree(TESTS / "samples/unmarked", project.root / "unmarked")
    project.write("notes.txt", "Buy milk.")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("E2E_SANDBOXES", str(project.sandboxes))
    monkeypatch.setenv("PLAYWRIGHT_SKIP_NAVIGATION_CHECK", "1")  # which a session sets, and must not leave behind

    def replay(scene, head, fixtures=None):
        async def record():
            async with recording(head, fixtures) as person:
                await scene(person)
            return person

        secrets = asyncio.run(record()).secrets
        text = (project.root / "recorded.yaml").read_text()
        assert PASSWORD[:4] not in text
        result = project.run("recorded.yaml", env=secrets)
        assert result.status == 0, f"{result}\n{text}"
        assert "warning" not in result.output

    return replay
