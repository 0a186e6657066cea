import importlib
import pkgutil
import re
import subprocess
import sys

from harness import REPOSITORY

from e2eplan import steps
from e2eplan.steps.core.step import STEPS
from e2eplan.steps.core.vocabulary import MODULES

PAGES = [REPOSITORY / "docs" / name for name in ("verbs.md", "reference.md")]


def test_the_reference_is_up_to_date(tmp_path):
    subprocess.run([sys.executable, REPOSITORY / "scripts" / "reference", tmp_path], check=True)

    for page in PAGES:
        assert (tmp_path / page.name).read_text() == page.read_text(), "run .venv/bin/python scripts/reference"


def test_each_link_has_one_heading():
    """On both pages together, as a heading that both had would draw links to the wrong one."""
    text = "".join(page.read_text() for page in PAGES)
    titles = re.findall(r"(?m)^#+ (.*)", text)
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    links = set(re.findall(r"\]\([\w.]*#([^)]+)\)", text))

    assert len(links) > 20
    assert [link for link in links if anchors.count(link) != 1] == []


def test_the_vocabulary_lists_each_verb_that_a_family_declares():
    for module in pkgutil.iter_modules(steps.__path__):
        importlib.import_module(f"e2eplan.steps.{module.name}")
    assert {verb: kind.__module__ for verb, kind in STEPS.items()} == MODULES
