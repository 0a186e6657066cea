"""What a person cannot see or reach is not there. A row is some steps, and what comes of them."""

import pytest
from attempts import PASSES, check_rows
from harness import TESTS, case_text
from PIL import Image

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
NOW = "within: 1ms"
SOON = "within: 300ms"
PANEL, GUEST = ("{testid: go, window: {title: Panel}}", "{testid: go, window: {title: Guest}}")
ALARM = "{testid: alarm, window: {title: Other}}"


def in_main(script):
    return f'{{eval: "{script}; 0", process: main}}'


def view_at(x, y, width, height):
    return in_main(f"await showView({{x: {x}, y: {y}, width: {width}, height: {height}}})")


SEEN = "contents toasts scrolled-out own-scroll-bar oldest line far-down option undisplayed-box clear-box clear-field"
SEEN += " on-navy on-a-sibling"
UNSEEN = {
    "transparent": "faded filtered lone-clear-field fades-in",
    "blank": "inkless emptied white white-box navy",
    "without a size": "shrunk",
    "clipped away": "spoken cut collapsed",
    "off the page": "above slid drawer",
    "not displayed": "skipped folded appears",
}
IN_THE_PAGE = [
    *((f"{{visible: {it}}}, {{count: {{css: '[data-testid={it}]'}}, equals: 1}}", PASSES) for it in SEEN.split()),
    *(
        (f"{{hidden: {it}}}, {{count: {it}, equals: 0}}, {{visible: {it}, {NOW}}}", f"not visible: it is {why}")
        for why, ids in UNSEEN.items()
        for it in ids.split()
    ),
    (f"{{hidden: toasts, {NOW}}}", "toasts is visible"),
    ("{hidden: cut-off}, {hidden: outgrown}, {hidden: pushed}, {text: shortened, equals: A long title ends}", PASSES),
    ("{hidden: slide}, {eval: \"track.style.translate = '-90px'\"}, {click: slide}", PASSES),
    (f"{{eval: \"document.body.style.overflow = 'hidden'\"}}, {{click: far-down, {SOON}}}", "it is off the page"),
    (
        "{eval: \"document.body.appendChild(document.createElement('dialog')).showModal()\"}, {visible: far-down}",
        PASSES,
    ),
    ("{reload: }, {text: form, equals: Key}, {text: form, not: {contains: [masked, unshown]}}", PASSES),
    (f"{{text: form, not: {{contains: typed}}, {SOON}}}", "it is otherwise with what its fields hold"),
    (f"{{texts: form, not: {{some: {{matches: styled}}}}, {SOON}}}", "it is otherwise with what its fields hold"),
    ("{text: mixed, equals: Total 5}, {visible: {text: Total 5}}, {hidden: {css: p, has_text: wrong}}", PASSES),
    ("{text: request, equals: GET users}, {click: {text: GET users}}, {visible: {css: p, has_text: T users}}", PASSES),
    ("{visible: {text: GETusers}}, {visible: {text: {matches: ^GET users$}}}", PASSES),
    ("{texts: item, equals: [B]}, {text: {testid: item, nth: 0}, equals: B}, {hidden: {css: li, has: badge}}", PASSES),
    ("{texts: {testid: item, visible: false}, equals: [A, C]}, {value: faded-field, equals: ''}", PASSES),
    ("{reload: }, {text: last, equals: ''}", PASSES),
    (f"{{text: faded, equals: Saved, {SOON}}}", "`visible: false` in the target reads it"),
    (f"{{count: item, equals: 3, {SOON}}}", "C (transparent)"),
    (f"{{visible: {{testid: go, frame: faded-frame}}, {SOON}}}", "in a frame that is transparent"),
    ("{count: {testid: go, frame: faded-frame}, equals: 0}, {text: {testid: go, frame: frame}, equals: Go}", PASSES),
    ("{text: {css: body}, not: {contains: Nonesuch}}", PASSES),  # the frame inside a webview never answers
    (f"{{click: {GUEST}}}, {{eval: guest.style.opacity = 0}}, {{hidden: {GUEST}}}", PASSES),
    (f"{{click: {GUEST}, {SOON}}}", "in a webview that is not visible"),
]
ACTIONS = [
    *(
        (f"{{click: {it}}}, {{text: last, equals: {it}}}", PASSES)
        for it in ("free", "fades-in", "appears", "scrolled-out", "own-scroll-bar", "late", "empty-line")
    ),
    *((f"{{check: {it}-box}}, {{checked: {it}-box}}", PASSES) for it in ("undisplayed", "spoken", "clear")),
    *((f"{{fill: {it}, with: x}}, {{value: {it}, equals: x}}", PASSES) for it in ("clear-field", "far-down")),
    ("{type: terminal, with: ls}, {value: terminal, equals: ls}, {upload: file, with: plan.yaml}", PASSES),
    *(
        (f"{{{step}, {NOW}}}", 'is covered by <div class="cover">')
        for step in (
            *(f"{verb}: under, with: x" for verb in ("fill", "type", "paste")),
            *("press: a, at: under", "focus: under", "scroll: under"),
            *("select: under-list, with: One", "upload: under-file, with: plan.yaml"),
        )
    ),
    ("{check: under-box, within: 500ms}", 'is covered by <div class="cover">'),
    *(
        (f"{{{step}, {SOON}}}", "not visible: it is transparent")
        for step in ("click: faded", "hover: faded", "drag: faded, by: [9, 9]", "fill: faded-field, with: x")
    ),
    (f"{{fill: lone-clear-field, with: x, {SOON}}}", "not visible: it is transparent"),
    (f"{{upload: hidden-form-file, with: plan.yaml, {NOW}}}", "not visible: it is not displayed"),
    (f"{{click: {{testid: go, frame: faded-frame}}, {SOON}}}", "in a frame that is not visible"),
    (f"{{upload: no-file, with: plan.yaml, {SOON}}}", "no-file is disabled"),
    ("{upload: file, with: [plan.yaml, plan.yaml]}", "can only accept single file"),
    ("{upload: file, with: .}", "does not support directories"),
    ("{write: a.PNG, with: x}, {upload: picture, with: a.PNG}, {write: a.txt, with: x}", PASSES),
    ("{upload: picture, with: a.txt}", "accepts only image/*,.svg, and not a.txt"),
    ("{upload: picture, with: a.txt}  # e2e: ignore[not-accepted] It is checked again.\n        ", PASSES),
    (f"{{click: cut-off, {SOON}}}", "not visible: it is"),
    (f"{{click: dragged, {NOW}}}", "in a drag region"),
    (f"{in_main('await openFramed()')}, {{click: {{testid: dragged, window: {{url: {{matches: framed}}}}}}}}", PASSES),
]
KEYS = [
    ("{press: F6}, {press: F7}, {press: F8}, {press: ControlOrMeta+D, at: field}", PASSES),
    ("{state: heard, process: main, equals: [F6, menu F6, F7, menu CmdOrCtrl+D]}", PASSES),
    ("{press: a, at: field}, {press: B}, {press: '!'}, {press: Space}, {value: field, equals: 'aB! '}", PASSES),
]
SAMPLED = [
    (
        "{always: [{hidden: {testid: error, frame: frame}}], do: [{eval: parent.eval('flash')(error), frame: frame}]}",
        "did not hold at every moment",
    ),
    ("{always: [{hidden: {testid: error, frame: frame}}], do: [{click: {testid: go, frame: frame}}]}", PASSES),
    (
        "{always: [{hidden: {testid: error, frame: apart}}], do: [{click: {testid: go, frame: apart}}]}",
        "did not hold at every moment",
    ),
    ("{always: [{hidden: badge}, {visible: plain}], do: [{reload: }, {click: plain}]}", PASSES),
    (
        "{always: [{hidden: {testid: error, frame: apart}}], do: [{reload: }, {visible: {testid: go, frame: apart}}]}",
        "had a gap",
    ),
    ("{always: [{hidden: badge}], do: [{goto: '?flash'}, {text: last, equals: flashed}]}", "at every moment"),
    ("{sometime: [{visible: {testid: go, frame: faded-frame}}], do: [{click: plain}]}", "at any moment"),
]
WINDOWS = [
    (f"{view_at(0, 0, 900, 700)}, {{visible: plain}}, {{showing: plain, {NOW}}}", 'covered by the view "Panel"'),
    *(
        (f"{{{step}, {SOON}}}", 'covered by the view "Panel"')
        for step in ("click: plain", "fill: field, with: x", "click: {testid: go, frame: frame}")
    ),
    ("{pixels: plain, save: it, within: 1s}", 'covered by the view "Panel"'),
    (f"{view_at(600, 300, 200, 200)}, {{click: plain}}, {{showing: plain}}, {{click: {PANEL}}}", PASSES),
    ("{screenshot: with-view}", PASSES),
    (
        f"{{pixels: , save: a}}, {view_at(0, 0, 900, 700)}, {{pixels: , save: b}}, {{expr: a != b, equals: true}}",
        PASSES,
    ),
    (f"{view_at(0, 0, 0, 0)}, {{hidden: {PANEL}}}, {{click: {PANEL}, {NOW}}}", "a view that has no room"),
    (f"{in_main('main.contentView.removeChildView(view)')}, {{visible: {PANEL}, {NOW}}}", "is in no window"),
    (f"{in_main('await openModal()')}, {{click: plain, {SOON}}}", 'the modal window "Modal" takes all input'),
    (f"{{hidden: {{text: Modal}}, {SOON}}}", 'it is otherwise in the window "Modal"'),
    (f"{{fill: field, with: x, {NOW}}}", 'the modal window "Modal" takes all input'),
    (f"{in_main('modal.destroy()')}, {{click: plain}}", PASSES),
    (f"{in_main('await openOther()')}, {{visible: {ALARM}}}, {{hidden: alarm}}", PASSES),
    (f"{in_main('other.close()')}, {{hidden: {ALARM}}}, {{count: {ALARM}, equals: 0}}", PASSES),
    (f"{{hidden: {{testid: alarm, window: {{title: Otter}}}}, {SOON}}}", "no window has"),
    (f"{in_main('main.minimize()')}, {{hidden: plain}}, {{click: plain, {NOW}}}", "in a window that is minimised"),
    (f"{in_main('main.restore()')}, {{visible: plain}}, {in_main('main.hide()')}, {{count: plain, equals: 0}}", PASSES),
    ("{text: {testid: plain, visible: false}, equals: Plain}", PASSES),
    (f"{{press: a, {NOW}}}", "in a window that is hidden"),
    (f"{{screenshot: , {NOW}}}", "the window is hidden"),
]


@pytest.mark.slow(seconds=12)
def test_in_a_page(project):
    check_rows(project, APP, [*KEYS, *IN_THE_PAGE, *SAMPLED, *ACTIONS])


@pytest.mark.slow(seconds=8)
def test_in_windows_and_views(project):
    result = check_rows(project, APP, WINDOWS)
    picture = Image.open(result.folder("rows") / "screenshots/with-view.png").convert("RGB")
    assert [picture.getpixel(at) for at in ((700, 450), (850, 450))] == [(255, 0, 0), (255, 255, 255)]


@pytest.mark.slow(seconds=5)
def test_a_splash_screen_takes_none_of_the_time_of_a_step(project):
    how = "{text: loading, equals: Loading}, {click: plain, within: 2s}"
    result = project.run_plan(f"{APP}env: {{SPLASH: 1}}\ncases:\n{case_text('a', how)}")
    assert result.status == 0, result
