import json
import subprocess

import pytest
from harness import case_text

FAILS = "{expr: '1', equals: 2, within: 0ms}"


@pytest.fixture
def shop(project):
    project.write("e2e.yaml", "ignore: ['*.md']")
    cart = case_text("add", tags="[smoke]", requirements="REQ-1-AC2") + case_text("sum", matrix="{n: [1, 1.10]}")
    project.write("plans/cart.yaml", "watches: [../src/cart/**]\ncases:\n" + cart)
    journey = case_text("start") + case_text("pay", expect="{expr: \"'x'\", golden: golden/pay.txt}") + case_text("end")
    project.write("plans/deep/checkout.yaml", "segment: journey\nsession: shared\ntags: slow\ncases:\n" + journey)
    project.write("plans/deep/golden/pay.txt", "x\n")
    project.write("plans/deep/data.yaml", "not: a plan")
    return project


def listed(project, *flags, **options):
    result = project.e2e("list", "--json", *flags, **options)
    assert result.status == 0, result
    return [case["id"] for case in json.loads(result.stdout)]


def test_each_filter_narrows(shop):
    assert listed(shop, cwd=shop.root / "plans/deep") == ["add", "sum[n=1]", "sum[n=1.10]", "start", "pay", "end"]
    assert listed(shop, "--segment", "journey") == listed(shop, "--tag", "slow") == ["start", "pay", "end"]
    assert listed(shop, "--case", "sum[n=1.10]", "--case", "pay") == ["sum[n=1.10]", "start", "pay"]
    assert listed(shop, "--grep", "CART/S") == listed(shop, "--case", "sum") == ["sum[n=1]", "sum[n=1.10]"]
    assert listed(shop, "--requirement", "REQ-1") == listed(shop, "plans/cart.yaml", "--tag", "smoke") == ["add"]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--segment", "crat"], "did you mean `cart`? The segments are: cart, journey"),
        (["--case", "ad"], "did you mean `add`"),
        (["--tag", "smoke", "--case", "pay"], "no case is selected"),
        (["--var", "depth=1"], "unknown var `depth`"),
        (["--app", "built"], "unknown app `built`"),
        (["--shard", "4/3"], "I from 1 to N"),
        (["--changed", "HEAD"], "not a git repository"),
        (["cart"], "use --segment cart"),
    ],
)
def test_a_bad_selection_starts_nothing(shop, flags, says):
    result = shop.run(*flags)
    assert (result.status, says in result.output, result.evidence.exists()) == (2, True, False), result


def test_failed_picks_up_where_the_last_run_left_off(project):
    project.write("plans/a.yaml", "cases:\n" + case_text("good") + case_text("bad", expect=FAILS))
    assert project.e2e("run").status == 1
    assert listed(project, "--failed") == listed(project, "--failed", "evidence/latest") == ["bad"]


def test_changed_follows_watches_plans_and_golden_files(shop):
    def git(*words):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.test", *words], cwd=shop.root, check=True
        )

    def after_writing(name, *flags):
        path = shop.write(name, (shop.root / name).read_text() + "\n" if (shop.root / name).exists() else "new")
        result = shop.e2e("list", "--json", "--changed", "HEAD", *flags)
        git("add", path)
        git("commit", "-qm", "change")
        return {case["segment"] for case in json.loads(result.stdout)}, result.stderr.strip()

    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "start")
    assert after_writing("src/cart/总和.js") == ({"cart"}, "selected cart: src/cart/总和.js is watched")
    assert after_writing("src/cart/sum.js", "--segment", "journey")[0] == set()
    assert after_writing("plans/cart.yaml")[0] == {"cart"}
    assert after_writing("plans/deep/golden/pay.txt")[0] == {"journey"}
    shop.write("plans/stubbed.yaml", "app: {electron: ../app, require: ../stubs/early.js}\ncases:\n" + case_text("a"))
    assert after_writing("plans/stubbed.yaml")[0] == after_writing("stubs/early.js")[0] == {"stubbed"}
    assert after_writing("docs/notes.md")[0] == set()
    assert after_writing("e2e.yaml")[0] == {"cart", "journey", "stubbed"}
    segments, why = after_writing("src/main.js")
    assert (segments, "nothing watches or ignores it" in why) == ({"cart", "journey", "stubbed"}, True)
    assert shop.run("--changed", "HEAD").status == 0


def test_shards_keep_a_session_whole_and_balance_by_timings(shop):
    def shards(*flags):
        return [listed(shop, "--shard", f"{index}/2", *flags) for index in (1, 2)]

    assert shards() == [["start", "pay", "end"], ["add", "sum[n=1]", "sum[n=1.10]"]]
    seconds = {"cart/add": 60, "cart/sum[n=1]": 1, "cart/sum[n=1.10]": 1, "journey/start": 1, "journey/pay": 1}
    cases = [
        dict(zip(("segment", "id"), key.split("/"), strict=True), verdict="passed", seconds=s)
        for key, s in seconds.items()
    ]
    shop.write("timings.json", json.dumps({"format": 1, "cases": cases}))
    assert shards("--timings", "timings.json") == [["add"], ["sum[n=1]", "sum[n=1.10]", "start", "pay", "end"]]
    assert shop.run("--shard", "9/9").status == 0
