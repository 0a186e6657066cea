"""What the runner sees of windows that are zoomed, huge or in trouble."""

import pytest
from attempts import PASSES, check_rows
from harness import TESTS, case_text
from PIL import Image

APP = f"app: {{electron: {TESTS / 'samples/troubled'}}}\n"
RED, MASK = (255, 0, 0), (255, 0, 255)


@pytest.mark.slow(seconds=3)
def test_nothing_behind_a_modal_window_can_be_used(project):
    blocked = 'the modal window "Modal" takes all input'
    rows = [
        ("{eval: openModal(), process: main}, {click: {testid: go, window: {title: Modal}}}", PASSES),
        ("{click: swatch, within: 100ms}", blocked),
        ("{menu: [View, Actual Size], within: 100ms}", blocked),
    ]
    check_rows(project, APP, rows)


@pytest.mark.slow(seconds=8)
@pytest.mark.parametrize(("zoom", "density"), [(1.5, 1), pytest.param(1, 2, marks=pytest.mark.long), (0.5, 2)])
def test_a_picture_is_of_the_right_place(project, zoom, density):
    how = f"{{eval: main.webContents.setZoomFactor({zoom}), process: main}}, "
    how += f"{{state: devicePixelRatio, equals: {zoom * density}}}, {{scroll: swatch}}, "
    how += (
        "{pixels: swatch, mask: [clock], golden: element.png, within: 2s}, {pixels: , golden: window.png, within: 2s}, "
    )
    how += "{box: swatch, save: box}, {state: innerWidth, save: width}, "
    how += "{write: '${{ plan_dir }}/place.txt', with: '${{ box.x }} ${{ box.y }} ${{ width }}', outside: true}"
    result = project.run_plan(f"{APP}env: {{DENSITY: {density}}}\ncases:\n{case_text('a', how)}", "--update")

    assert result.status == 0, result
    element, window = (Image.open(project.root / f"plans/{name}.png").convert("RGB") for name in ("element", "window"))
    assert element.size == pytest.approx((60, 60), abs=1)
    assert [element.getpixel(point) for point in ((10, 10), (56, 3), (3, 56), (56, 56))] == [MASK, RED, RED, RED]
    x, y, width = map(float, (project.root / "plans/place.txt").read_text().split())
    assert window.width == pytest.approx(width, abs=1)
    assert [window.getpixel((x + step, y + step)) == RED for step in (56, 64)] == [True, False]


@pytest.mark.slow(seconds=6)
def test_a_picture_of_a_small_part_of_an_element_is_a_warning(project):
    result = project.run_plan(f"{APP}cases:\n{case_text('a', '{pixels: tall, golden: a.png, within: 2s}')}", "--update")

    assert result.status == 0, result
    assert "only 2% of tall is in the picture" in result.output


@pytest.mark.slow(seconds=15)
def test_a_button_among_20000_is_clicked_by_its_role(project):
    project.write(
        "plans/rows.html",
        """
        <p data-testid="opened" id="opened"></p><table id="rows"></table>
        <script>
          const row = (_, n) => `<tr><td>Row<td><button onclick="opened.textContent = ${n}"><b>Open ${n}</b></button>`;
          rows.innerHTML = Array.from({ length: 20000 }, row).join('');
          rows.insertRow().innerHTML = '<td><button aria-label="Open 7">Also</button>';
          rows.insertRow().innerHTML = '<td><button hidden>Open 7</button><a href>Open 7</a><button>Open 7</button>';
        </script>
        """,
    )
    claims = "{text: opened, equals: 15000}, {count: {role: button, name: Open 7}, equals: 3}, "
    claims += "{hidden: {role: button, name: Shut}}"
    case = case_text("a", "{click: {role: button, name: Open 15000}}", claims)
    result = project.run_plan(f"app: {{web: rows.html, within: 60s}}\nwithin: 30s\ncases:\n{case}")

    assert result.status == 0, result
    assert "the trace ends early" in result.output


@pytest.mark.slow(seconds=3)
def test_a_web_page_that_did_not_load_fails_the_case(project):
    leave = """{eval: "void (location = 'http://127.0.0.1:1/')"}"""  # Chromium refuses this port by itself
    case = case_text("a", leave, "{state: location.protocol, equals: 'chrome-error:'}")
    result = project.run_plan(f"app: {{web: {TESTS / 'samples/pages'}}}\ncases:\n{case}")

    assert result.case("a")["failure"]["message"] == "a window's page did not load: http://127.0.0.1:1/", result
