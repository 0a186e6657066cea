"""What the first release read and wrote goes on working. See README.md."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import verdicts_of
from released.plan_keys import plan_keys
from released.public_names import names

from e2eplan.apps.core.native import NATIVE

RELEASED = Path(__file__).parent / "format-1"
REQUIRES = re.compile(r"(tool \w+) requires (.*)")
NO_WINDOW = ("host", "fixtures", "stdio")
SHARDS = ("runs/shard-1", "runs/shard-2")


@pytest.fixture
def shop(project):
    shutil.copytree(RELEASED, project.root, dirs_exist_ok=True)
    project.env |= {"SHOP_KEY": "shop-key-0123456789", "SHOP_MOOD": "calm"}
    return project


def stored(folder):
    return json.loads((folder / "run.json").read_text())


def keys(value, path=""):
    """The path of every key at any depth, with all the items of a list taken together."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{path}[]")}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in {f"{path}.{name}", *keys(item, f"{path}.{name}")}}
    return set()


@pytest.mark.fast
@pytest.mark.parametrize("plan", NO_WINDOW)
def test_each_case_keeps_its_verdict(shop, plan):
    shop.check_plan(shop.root / f"plans/{plan}.yaml")


@pytest.mark.slow(seconds=15)
def test_a_golden_file_of_all_of_native_only_gains_the_lists_that_it_did_not_show(shop):
    """The upgrade step for it is `--update`. Every other stored file stays as it is."""
    expected = shop.root / "plans/expected"
    before = {path: path.read_bytes() for path in expected.glob("*.*")}
    shop.check_plan(shop.root / "plans/window.yaml", "--update")
    assert [path.name for path, data in before.items() if path.read_bytes() != data] == ["native.json"]
    old, new = json.loads(before[expected / "native.json"]), json.loads((expected / "native.json").read_bytes())
    assert new == {name: [] for name in NATIVE} | old


@pytest.mark.fast
def test_a_plugin_and_a_function_keep_the_whole_api(shop):
    result = shop.check_plan(shop.root / "plans/plugin.yaml")
    case = "passed-everything"
    assert result.case(case)["notes"] == ["the till is open", "looked around"]
    assert result.journal(case, "steps.jsonl")[0]["words"].startswith("Stamp “a.txt”, with pattern “files/pattern.txt”")
    opened, closed = result.journal(case, "fixtures/front.jsonl")
    assert (opened["summary"], opened["case"], closed["summary"], closed["passed"]) == ("opened", case, "closed", True)
    assert (result.folder(case) / "logs/front.log").read_text() == "ready\n"
    assert (result.folder(case) / "screenshots/dot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.fast
def test_the_project_still_passes_lint(shop):
    result = shop.e2e("lint")
    assert result.status == 0, result


@pytest.mark.fast
def test_new_evidence_has_every_key_and_file_of_the_old(shop):
    result, old = shop.check_plan(shop.root / "plans/verdicts.yaml"), shop.root / "runs/whole"
    assert keys(stored(old)) - keys(result.run) == set()
    assert [path for path in old.rglob("*") if not (result.evidence / path.relative_to(old)).exists()] == []


@pytest.mark.fast
def test_report_opens_old_evidence(shop):
    (junit := shop.root / "runs/whole/junit.xml").unlink()
    result = shop.e2e("report", "runs/whole")
    assert result.status == 0, result
    assert "Milk is first." in (shop.root / "runs/whole/report.html").read_text()
    old, new = (
        {case.get("name"): {part.tag for part in case} & {"failure", "error", "skipped"} for case in cases}
        for cases in (ElementTree.parse(path).iter("testcase") for path in (RELEASED / "runs/whole/junit.xml", junit))
    )
    assert new == old


@pytest.mark.fast
def test_merge_joins_old_shards(shop):
    result = shop.e2e("merge", *SHARDS, "--out", "merged", evidence=shop.root / "merged")
    assert result.status == 1, result
    assert result.verdicts == verdicts_of(stored(shop.root / "runs/whole"))
    assert result.journal("failed-sorted", "steps.jsonl")


@pytest.mark.fast
def test_coverage_judges_by_old_evidence(shop):
    result = shop.e2e("coverage", "--json", "--fail-under", 25, "--evidence", SHARDS[0], "--evidence", SHARDS[1])
    assert result.status == 0, result
    statuses = [requirement["status"] for requirement in json.loads(result.stdout)["requirements"]]
    assert statuses == ["verified", "failing", "manual", "elsewhere", "uncovered"]


@pytest.mark.fast
def test_old_evidence_selects_cases_and_balances_shards(shop):
    def listed(*flags):
        return [case["id"] for case in json.loads(shop.e2e("list", "--json", "--segment", "verdicts", *flags).stdout)]

    assert listed("--failed", "runs/whole") == ["failed-sorted"]
    assert listed("--shard", "2/2", "--timings", "runs/whole/run.json") == ["failed-sorted", "known-numbered"]


@pytest.mark.fast
def test_no_command_flag_tool_or_api_name_is_gone():
    def split(lines):
        required = {found[1]: set(re.findall(r"\w+", found[2])) for line in lines if (found := REQUIRES.match(line))}
        return {line for line in lines if not REQUIRES.match(line)} | required.keys(), required

    (released, required_then), (present, required) = (
        split((RELEASED / "names.txt").read_text().splitlines()),
        split([*names()]),
    )
    assert released - present == set()
    assert {tool for tool in required_then if not required[tool] <= required_then[tool]} == set()


@pytest.mark.fast
@pytest.mark.parametrize(("name", "flags"), [("plan-keys.txt", []), ("config-keys.txt", ["--config"])])
def test_no_verb_option_or_key_is_gone(project, name, flags):
    now = plan_keys(json.loads(project.e2e("schema", *flags).stdout))
    then = [line.split() for line in (RELEASED / name).read_text().splitlines()]
    assert [(owner, key) for owner, *keys in then for key in keys if key not in now.get(owner, ())] == []
