import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from harness import REPOSITORY


def imported_packages():
    for file in (REPOSITORY / "src").rglob("*.py"):
        for statement in re.findall(r"^ *((?:from [\w.]+ )?import [\w.]+)", file.read_text(), re.MULTILINE):
            yield statement.split()[1].partition(".")[0]


def plain(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_every_package_that_is_imported_is_declared():
    declared = set(map(plain, tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]))
    providers = {**packages_distributions(), "winpty": ["pywinpty"]}
    foreign = set(imported_packages()) - sys.stdlib_module_names - {"e2eplan"}
    assert "yaml" in foreign
    assert not {name for name in foreign if declared.isdisjoint(map(plain, providers.get(name, [name])))}
