"""No case drops out of a run unnoticed: by where its plan lies, or under `--changed`."""

import json
import subprocess

import pytest
import yaml
from harness import one_case

PLAN = one_case("", "{expr: '1', equals: 1}")


def segments(project, *flags):
    result = project.e2e("list", "--json", *flags)
    assert result.status == 0, result
    return {case["segment"] for case in json.loads(result.stdout)}


@pytest.mark.fast
def test_plans_are_found_in_every_folder_of_the_users(project):
    for name in ("plans/evidence/a.yaml", "plans/.smoke/b.YML", "common/c.yaml"):
        project.write(name, PLAN)
    project.write("plans/d.json", json.dumps(yaml.safe_load(PLAN)))
    for name, target in {"common": "../common", "loop": ".", "again": ".", "up": ".."}.items():
        (project.root / "plans" / name).symlink_to(target)
    for name in ("plans/node_modules/x.yaml", "plans/.tool/copy/y.yaml", "plans/old/z.yaml", "outside.yaml"):
        project.write(name, PLAN)
    project.write("plans/.tool/copy/e2e.yaml", "{}")
    project.write("plans/old/.e2e-evidence", "")
    project.write("plans/data.json", '{"cases": [1, 2]}')
    assert segments(project) == {"a", "b", "c", "d"}


def test_a_plan_that_cannot_be_read_is_an_error(project):
    project.write("plans/a.yaml", PLAN)
    (project.root / "plans/b.yaml").symlink_to("moved.yaml")
    result = project.e2e("list")
    assert result.status == 2 and "b.yaml" in result.output, result


def test_globs_in_the_configuration_end_in_a_loop_of_links(project):
    project.write("e2e.yaml", "plans: ['plans/**/*.yaml']\nrequirements: [plans]")
    project.write("plans/a.yaml", PLAN)
    project.write("plans/spec.md", "- R-1 It works.")
    for name in "xyz":
        (project.root / "plans" / name).symlink_to(".")
    assert segments(project) == {"a"}


FILES = {
    "e2e.yaml": "plugins: [plugin.py]\nignore: ['*.md', '*.py']\nvars: {kind: big}",
    "plugin.py": "import shared_code",
    "shared_code.py": "",
    "site/about.html": "",
    "site/index.html": "",
    "src/a.css": "",
    "notes.md": "",
    "plans/page.yaml": "app: {web: ../site}\n"
    + one_case("{goto: '/${{ page }}'}", "{expr: '1', equals: 1}", matrix="{page: [about.html]}"),
    "plans/reads.yaml": one_case("{copy: ../site/index.html, to: a}", "{file: a, golden: '${{ vars.kind }}.md'}"),
    "plans/big.md": "",
    "plans/code.yaml": "watches: ['../src/*.{js,css}']\n" + one_case("{python: 'a.py:f'}", "{expr: '1', equals: 1}"),
    "plans/a.py": "import b\ndef f(context): pass",
    "plans/b.py": "",
    "plans/own-app.yaml": "app: {web: demo/index.html}\n" + PLAN,
    "plans/demo/index.html": "",
    "plans/demo/code.js": "",
    "plans/copies.yaml": one_case("{copy: demo/code.js, to: a}", "{file: a, equals: a}"),
}
ALL = {"page", "reads", "code", "own-app", "copies"}


@pytest.mark.parametrize(
    ("name", "selected"),
    [
        ("site/about.html", ALL),  # an address is no file of one plan
        ("site/index.html", ALL),  # nor is a file of the app that one plan reads
        ("plans/demo/code.js", ALL),  # even where the app lies among the plans
        ("shared_code.py", ALL),
        ("plans/b.py", {"code"}),
        ("src/a.css", {"code"}),
        ("plans/big.md", {"reads"}),
        ("notes.md", set()),
    ],
)
def test_changed_selects_every_plan_that_a_file_may_affect(project, name, selected):
    for path, text in FILES.items():
        project.write(path, text)
    project.write(".gitignore", "__pycache__")
    for words in ("init -q", "add .", "-c user.name=t -c user.email=t@example.test commit -qm start"):
        subprocess.run(["git", *words.split()], cwd=project.root, check=True)
    project.write(name, "# changed")
    assert segments(project, "--changed", "HEAD") == selected
