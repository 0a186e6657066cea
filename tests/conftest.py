import pytest
from harness import Project


@pytest.fixture
def project(tmp_path):
    """A scratch project that holds copies of `app/` and `tools/`."""
    made = Project(tmp_path / "project")
    yield made
    made.assert_nothing_left()
    made.sandboxes.rmdir()
