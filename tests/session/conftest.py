import pytest


@pytest.fixture
def diary(project):
    """The project, with a stdio app named `diary` that keeps a file in its home."""
    project.config = "apps: {diary: {stdio: [python3, '${{ project_dir }}/tools/diary_server.py']}}\n"
    project.write("e2e.yaml", project.config)
    return project
