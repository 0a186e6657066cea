"""A target means the same elements, in the same order, to Playwright and to `find.cjs`."""

import asyncio
import random
import re
from collections import Counter
from itertools import count

import pytest
from playwright.async_api import async_playwright

from e2eplan.apps.browser.slots import teach_slots
from e2eplan.apps.core.scripts import called, linked
from e2eplan.steps.targets.locators import locator_for
from e2eplan.steps.targets.target import Target
from e2eplan.system.binaries import find_chromium

WORDS = ["Save", "save", "Open  file", " Open\nfile ", "Op\u00aden file", "Open\u00a0file", 'a "b" > c', "你好", ""]
TEST_IDS = ["a", "b", "A", 'x"y\\', "a b"]
# `@` is a word, `%` more of the page, `#` an id of the piece's own, and `~` stands for some attributes.
PIECES = """
<div~>%</div> | <div~>%%</div> | <span~>@</span> | <p~>@<b~>@</b><br>@</p> | @ | <h2~>%</h2> | <code~>@</code>
<button~>@</button> | <button~>@<span~>%</span></button> | <a href=/~>%</a> | <a~>@</a> | <img~ alt="@"> | <img~>
<button~><svg~ width=9 height=9><title>@</title></svg></button> | <button~><img alt="@"><i~></i></button>
<input~> | <input~ value="@" placeholder="@"> | <textarea~ placeholder="@">@</textarea> | <input~ type=search>
<input~ type=submit> | <input~ type=button value="@"> | <input~ type=reset> | <input~ type=image alt="@">
<input~ type=date> | <input~ type=file> | <input~ type=number value=3> | <input~ type=range> | <input~ type=hidden>
<input~ list=#><datalist id=#><option>@</datalist> | <input~ list=none> | <input~ type=password placeholder="@">
<label~>@<input~ type=checkbox checked></label> | <label for=#~>%</label><input id=#~ type=radio>
<label>@<input~ value="@"></label> | <label for=#>@</label><button id=#~>@</button> | <progress~></progress>
<label for=#>@<select~><option>@<option selected>@</select></label><input id=# type=checkbox> | <output~>@</output>
<select~ multiple><optgroup label="@"><option~>@<option label="@">@</select> | <select~><option~>@</select>
<span id=#~>%</span><div role=dialog aria-labelledby="# none"~>%</div> | <i id=# hidden>@</i><input aria-labelledby=#>
<div role=switch aria-checked=true~>@</div> | <div role=checkbox aria-checked=mixed~>@</div> | <div role=radio~>@</div>
<ul~><li~>%</li><li~>@</li></ul> | <ul role=none><li~>@</li></ul> | <dl><dt~>@<dd~>@</dl> | <hr~>
<table~><caption>@</caption><tr~><th~>@<th~>@<tr~><th~>@<td~>%</table>
<table role=grid><tr><th scope=row>@<td~>@</table>
<table role=presentation><tr><td~>@</table> | <fieldset~><legend>@</legend>%</fieldset> | <dialog~ open>%</dialog>
<figure~><figcaption>@</figcaption>%</figure> | <details~><summary>@</summary>@%</details> | <dialog~>%</dialog>
<section~>%<header~>@</header></section> | <footer~>%</footer> | <nav~>%</nav> | <form~>%<input name=id></form>
<form name=host>@</form> | <script type=text>@</script> | <template>%</template> | <div role=alert~>%</div>
<x-box~><template shadowrootmode=open>%</template></x-box>
<x-box~><template shadowrootmode=closed>%</template></x-box>
<x-box~><template shadowrootmode=open><button~><slot>@</slot></button>%</template>%</x-box>
<x-box~><template shadowrootmode=open><label>@<slot name=a></slot><input~></label></template><b slot=a~>@</b>%</x-box>
<div~><template shadowrootmode=open><div class=one><slot></slot></div></template>%%</div>
"""
ATTRIBUTES = """
class=one | class=two | class="one two" | title="@" | aria-label="@" | hidden | aria-hidden=true | tabindex=0 | disabled
style="display: none" | style="visibility: hidden" | style="visibility: visible" | style="display: contents"
style="display: block" | style="display: inline-block; width: 0" | role=button | role="unknown tab" | role=unknown
role=presentation | role=LINK | data-before="@" | data-after="@"
"""
STYLE = """<style>[data-before]::before { content: attr(data-before) }
[data-after]::after { content: "\\e900" / "Icon"; display: block }</style>"""
SELECTORS = """
.one | button, .two | div .one | div > * | .one .two | x-box button | x-box > * | .one + * | .two ~ div | > *
body > div | input:not([type]) | :is(a, p) b | [title="a, b > c"], li | div:has(> .one) | li:nth-child(2n + 1)
div div | .two * * > * * | *
"""
_NUMBER_ALL = "below(document).forEach((element, number) => { element.number = number; })"
_NUMBERS = "(found) => (found ?? []).map((element) => element.number)"


def _choices(table):
    return re.split(r" \| |\n", table.strip())


def _page(rng):
    ids = count()

    def word(_):
        return rng.choice(WORDS).replace('"', "&quot;")

    def attributes(_):
        testid = rng.choice(TEST_IDS).replace('"', "&quot;")
        chosen = rng.sample(_choices(ATTRIBUTES), rng.choice([0, 0, 1, 1, 2]))
        return "".join(f" {it} " for it in [*chosen, *[f'data-testid="{testid}"'] * (rng.random() < 0.3)])

    def piece(depth, text):
        text = re.sub("@", word, re.sub("~", attributes, text.replace("#", f"id{next(ids)}")))
        return re.sub("%", lambda _: piece(depth - 1, rng.choice(_choices(PIECES)) if depth else "@"), text)

    pieces = rng.sample(_choices(PIECES), len(_choices(PIECES)))
    return f"<!doctype html><title>Save</title>{STYLE}<body>{''.join(piece(2, it) for it in pieces)}"


def _named(nodes):
    """The roles and names that Playwright sees, as targets."""
    for node in (it for it in nodes if isinstance(it, dict)):
        if node["role"] not in ("text", "iframe"):
            yield {"role": node["role"]}
            yield {"role": node["role"], "name": node.get("name") or {"matches": "^$"}}
        yield from _named(node.get("children", []))


def _targets(rng, named):
    def text():
        patterns = [{"matches": it} for it in ("(?i)^save$", r"Open\s+file", "Save.*file", '"b" >', r"好\Z")]
        return rng.choice([*filter(None, WORDS), *patterns])

    def target(depth):
        finders = [
            {"testid": rng.choice([*TEST_IDS, {"matches": "(?i)^a"}])},
            {"css": rng.choice(_choices(SELECTORS))},
            rng.choice(named),
            {rng.choice(["text", "text", "label", "label", "placeholder", "tooltip"]): text()},
        ]
        if depth and rng.random() < 0.35:
            finders += [{"parent": target(depth - 1)}, {"any": [target(depth - 1) for _ in range(rng.randint(1, 3))]}]
            finders += [finders[-1] | rng.choice(finders), finders[-2] | {"css": "*"}]
        made = rng.choice(finders) | (rng.choice(finders) if rng.random() < 0.2 else {})
        more = {"has_text": text(), "visible": rng.random() < 0.5, "nth": rng.choice([0, 1, 3, -1, -2])}
        more["has_not_text"] = text()
        made |= {key: it for key, it in more.items() if rng.random() < 0.15}
        made |= {"checked": rng.random() < 0.5} if rng.random() < 0.1 else {}
        return made | {
            key: target(depth - 1)
            for key, odds in (("in", 0.3), ("has", 0.2), ("has_not", 0.1))
            if depth and rng.random() < odds
        }

    by_id = [
        {"testid": it, "in": {"testid": rng.choice(TEST_IDS)}, "nth": rng.choice([None, 1, -2])} for it in TEST_IDS
    ]
    return [*{repr(it): it for it in named}.values(), *by_id, *(target(2) for _ in range(180))]


async def _answers(page, written):
    target = Target.model_validate(written)
    finder = "findByTestIds" if target.is_only_test_ids else "find"
    ours = linked(f"(...order) => ({_NUMBERS})({finder}(...order))", "steps/targets/find")
    theirs = await locator_for(target, page, "data-testid").evaluate_all(_NUMBERS)
    order = target.for_page_script()
    return written, theirs, await page.evaluate(called(ours, order, "data-testid")) if order else theirs


async def _compared(seeds):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(playwright.chromium.executable_path))
        await teach_slots(context := await browser.new_context())
        page = await context.new_page()
        for seed in seeds:
            await page.set_content(_page(rng := random.Random(seed)))
            await page.evaluate(linked(_NUMBER_ALL, "apps/browser/dom"))
            named = list(_named(await page.locator("body").aria_snapshot_json()))
            for answers in await asyncio.gather(*(_answers(page, it) for it in _targets(rng, named))):
                yield page, seed, *answers


async def _differences(seeds):
    differences, hits = [], Counter()
    async for page, seed, target, theirs, ours in _compared(seeds):
        hits.update(target.keys() if theirs else ())
        if theirs != ours:
            odd = sorted(set(theirs) ^ set(ours))[:1]
            show = linked(
                "(odd) => odd.map((number) => below(document)[number].outerHTML.slice(0, 300))", "apps/browser/dom"
            )
            differences.append(
                f"seed {seed}: {target}: Playwright {theirs}, ours {ours} {await page.evaluate(show, odd)}"
            )
    return differences, hits


@pytest.mark.slow(seconds=15)
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 10), marks=pytest.mark.long)], ids=["few", "more"])
def test_both_find_the_same_on_awkward_pages(seeds):
    differences, hits = asyncio.run(_differences(seeds))
    assert not differences, f"{len(differences)} differ:\n" + "\n".join(differences[:20])
    keys = Target.keys().keys() - {"frame", "window", "offset", "target", "with"}
    assert not {key for key in keys if hits[key] < 3}, f"too few targets found anything: {hits}"
