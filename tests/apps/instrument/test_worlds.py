"""Code coverage wherever an app runs code, and whichever way that place ends."""

import shutil
from pathlib import Path

import pytest
from covering import Covered
from harness import TESTS, case_text

HERE = Path(__file__).parent
IN_PAGES = {"inline", "inSandboxedPreload", "inPreload", "inFrame", "inWebWorker", "inPopup", "afterPopup"}
AT_THE_END = {"beforeClosing", "beforeLeaving", "exports.beforeRelaunch", "onQuit"}
IN_CHILDREN = {"inThread", "inForked", "inUtility"}


@pytest.mark.slow(seconds=10)
def test_each_world_of_an_electron_app_is_covered_and_a_loss_is_not_shown_as_uncovered(project):
    shutil.copytree(TESTS / "samples/worlds", project.root / "worlds")
    covered = Covered(project.run(shutil.copy(HERE / "worlds.yaml", project.root), "--code-coverage"))
    pages, lost = covered.ran("pages"), covered.ran("lost")
    assert pages >= IN_PAGES | AT_THE_END and not pages & IN_CHILDREN
    assert lost >= IN_CHILDREN and "beforeLeaving" not in lost, "its state ran them, and it ran no other case's"
    assert {("worlds/index.html", 6, "inline"), ("worlds/sandboxed.js", 3, "inSandboxedPreload")} < covered.places(
        "pages"
    )
    assert {script["world"] for script in covered.code["scripts"].values()} == {
        "main",
        "preload",
        "page",
        "worker",
        "node",
    }
    assert {"FNDA:0,neverRuns", "FNDA:0,nestedInIt", "FNDA:2,inline", "FNDA:1,inPopup"} < set(covered.lcov)

    assert covered.gaps("lost") and "worlds/lost is not whole" in covered.result.stdout
    assert not any("mayHaveRun" in line for line in covered.lcov)
    assert " more may have" in covered.result.stdout

    shown = case_text(
        "shown",
        "{click: tab-Code}, {fill: code-search, with: inPopup}",
        "{text: function, matches: 'inPopup line 3.*worlds/pages'}, {text: code-file, contains: worlds/second.js}",
    )
    unknown = "{fill: code-search, with: ''}, {click: {testid: code-not known}}"
    shown += case_text("unknown", unknown, "{text: function, matches: 'mayHaveRun line 1.*not known'}")
    report = project.run_plan(f"app: {{web: {covered.result.evidence}/report.html}}\nsession: shared\ncases:\n{shown}")
    assert report.status == 0, report


SERVER = """
function answer(response) { response.end('hi'); }
function never() {}
require('node:http').createServer((_, response) => answer(response)).listen(process.argv[2], '127.0.0.1');
"""
STDIO = """
import { createInterface } from 'node:readline';
const reply = ({ id }) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result: 'pong' }));
createInterface({ input: process.stdin }).on('line', (line) => reply(JSON.parse(line)));
"""
SEVERAL = """
session: shared
apps:
  site: {web: ../site}
  agent: {stdio: [node, "${{ project_dir }}/agent.mjs"]}
fixtures:
  api: {process: {command: [node, "${{ project_dir }}/server.js", "${{ port }}"], ready: port}}
cases:
"""


@pytest.mark.slow(seconds=4)
def test_a_web_app_a_stdio_app_and_a_fixture_are_covered_and_a_shared_case_counts_the_earlier_ones(project):
    project.write("server.js", SERVER)
    project.write("agent.mjs", STDIO)
    project.write("site/index.html", '<p data-testid="out">idle</p><script src="site.js"></script>')
    project.write("site/site.js", "function first() {}\nfunction second() {}\n")
    cases = case_text("first", "{eval: first()}, {reload: }")
    asks = "{request: 'GET ${{ fixtures.api.url }}'}, {stop: api}, {app: agent, rpc: ping}"
    cases += case_text("second", f"{{eval: second()}}, {asks}")
    covered = Covered(project.run_plan(SEVERAL + cases, "--code-coverage"))
    assert covered.ran("first") == {"first"}
    assert covered.ran("second") == {
        "first",
        "second",
        "answer",
        "createServer callback",
        "reply",
        "on('line') callback",
    }
    assert covered.gaps("second") == [] and "FNDA:0,never" in covered.lcov


@pytest.mark.fast
def test_what_is_killed_or_is_no_node_program_is_said_to_be_unseen(project):
    project.write("doomed.js", "function last() { process.kill(process.pid, 'SIGKILL'); }\nlast();")
    killed = case_text("killed", "{run: [sh, -c, 'node ${{ project_dir }}/doomed.js; true']}")
    covered = Covered(project.run_plan("app: {stdio: [cat]}\ncases:\n" + killed, "--code-coverage"))
    assert covered.gaps("killed") == [
        {"why": "a Node process ended before its coverage was taken", "files": ["doomed.js"]},
        {"why": "the app is no Node program, or ignores NODE_OPTIONS", "files": None},
    ]
    assert covered.lcov == []


SERVES_A_MAP = """
const own = require('node:fs').readFileSync(`${__dirname}/own.js`, 'utf8');
const pages = {
  '/': '<script src="built.js"></script>',
  '/built.js': `${own}//# sourceMappingURL=built.js.map`,
  '/built.js.map': JSON.stringify({ version: 3, sources: ['own.js'], sourcesContent: [own], mappings: 'AAAA' }),
};
require('node:http').createServer(({ url }, reply) => reply.end(pages[url])).listen(process.argv[2], '127.0.0.1');
"""


@pytest.mark.slow(seconds=3)
def test_a_map_that_only_the_server_has_is_used(project):
    project.write("server.js", SERVES_A_MAP)
    project.write("own.js", "function own() { return 1; }\n")
    api = "{process: {command: [node, '${{ project_dir }}/server.js', '${{ port }}'], ready: port}}"
    head = "app: {web: '${{ fixtures.api.url }}'}\nfixtures: {api: " + api + "}\ncases:\n"
    covered = Covered(project.run_plan(head + case_text("a", "{eval: own()}"), "--code-coverage"))
    assert ("own.js", 1, "own") in covered.places("a")
