import re
import subprocess
import sys

from harness import REPOSITORY

PAGE = REPOSITORY / "docs" / "reference.md"


def test_the_reference_is_up_to_date(tmp_path):
    subprocess.run([sys.executable, REPOSITORY / "scripts" / "reference", tmp_path / "page.md"], check=True)

    assert (tmp_path / "page.md").read_text() == PAGE.read_text(), "run .venv/bin/python scripts/reference"


def test_each_link_has_one_heading():
    titles = re.findall(r"(?m)^#+ (.*)", PAGE.read_text())
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    links = set(re.findall(r"\]\(#([^)]+)\)", PAGE.read_text()))

    assert len(links) > 20
    assert [link for link in links if anchors.count(link) != 1] == []
