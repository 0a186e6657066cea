"""Modules are linked into one expression, which means what they would mean to Node."""

import asyncio
import subprocess
from pathlib import Path

import playwright
import pytest

from e2eplan.apps.browser.pages import Pages
from e2eplan.apps.core import scripts

NODE = Path(playwright.__file__).with_name("driver") / "node"
MODULES = {
    "base": """
// A comment that names unused.
const own = 'base';
const unused = () => 'never sent';
/** @param {string} text */
function shared(text) {
  const parts = [own];

  return [...parts, text];
}
module.exports = { shared, unused };
""",
    "deep/left": """
const { shared, unused } = require('../base.cjs');
const own = ['left'];
const left = () => shared(...own).concat({}.unused ?? []);
const other = () => unused();
module.exports = { left, other };
""",
    "right": """
const { shared } = require('./base.cjs');
const right = () => shared('right');
module.exports = { right };
""",
    "acts": "const a = 1;\nconsole.log(a);\nmodule.exports = { a };",
}


def printed(expression):
    done = subprocess.run([NODE, "-p", f"JSON.stringify({expression})"], capture_output=True, text=True)
    return done.stdout.strip() + done.stderr


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "package.json").write_text('{"type": "module"}')
    for name, text in MODULES.items():
        (tmp_path / f"{name}.cjs").write_text(text)
    return tmp_path


def test_an_expression_gets_what_it_needs_once_and_no_more(folder):
    left, right = str(folder / "deep/left"), str(folder / "right")
    linked = scripts.linked("[left(), right()]", left, right)
    required = f"[{scripts.module(left)}.left(), {scripts.module(right)}.right()]"
    assert printed(linked) == printed(required) == '[["base","left"],["base","right"]]'
    assert linked.count("function shared") == 1 and "never sent" not in linked and "comment" not in linked


@pytest.mark.parametrize(
    ("expression", "name", "says"), [("a", "acts", r"declares no one name: console\.log"), ("own", "base", "no export")]
)
def test_what_cannot_be_linked_is_refused(folder, expression, name, says):
    with pytest.raises(ValueError, match=says):
        scripts.linked(expression, str(folder / name))


def test_no_script_for_an_app_depends_on_the_type_of_the_project_that_we_are_installed_in():
    assert [it for it in scripts.FOLDER.rglob("*.js") if it.parent.name != "page"] == []


def test_only_what_is_needed_is_linked():
    linked = scripts.linked("readChecked", "steps/targets/find", "steps/targets/read")
    assert len(linked) < 1000


def test_a_repeated_read_by_test_id_sends_little():
    sent = []

    class Link:
        async def read(self, expression):
            sent.append(expression)
            return []

    linked = scripts.linked("() => findByTestIds({}).map(readText)", "steps/targets/find", "steps/targets/read")
    pages = Pages()
    pages.links["page"] = Link()
    for _ in range(2):
        asyncio.run(pages.call_directly("page", linked))
    assert [linked in expression for expression in sent] == [True, False]
    assert len(sent[1]) < 100
