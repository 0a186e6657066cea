"""The pointer comes down on the element that was meant, once that is ready, and on nothing else."""

import json

import pytest
from attempts import PASSES, check_rows
from harness import TESTS

APP = f"app: {{electron: {TESTS / 'samples/sight'}}}\n"
PAGE = """
document.body.innerHTML = `<style>button { position: fixed; top: 20px; width: 80px; height: 40px }</style>
  <button id=go style="left: 20px">Go</button><button id=other style="left: 300px">Other</button>
  <p id=last style="height: 200px"></p>`;
window.heard = [];
for (const it of [go, other]) it.onclick = (event) => heard.push(`${it.id} ${event.clientX},${event.clientY}`);
"""
GO = "{css: '#go'}"


def row(script, steps, heard=None):
    begin = f"{{hover: {{css: body, offset: [1, 1]}}}}, {{eval: {json.dumps(f'{PAGE}{script}; 0')}}}, {steps}"
    return begin if heard is None else f"{begin}, {{state: heard, equals: {json.dumps(heard)}, within: 1ms}}"


SLIDES = "go.animate({ translate: ['0', '100px'] }, { duration: %d, fill: 'forwards' })"
BY_SCRIPT = "(function on(x) { go.style.left = `${x}px`; if (x < 120) requestAnimationFrame(() => on(x + 10)); }(20))"
SWAPS = (
    "go.addEventListener('mouseover', () => { go.style.left = '300px'; other.style.left = '20px'; }, { once: true })"
)
TOOLTIP = """
const tip = other.appendChild(document.createElement('p'));
go.insertAdjacentHTML('afterend', '<input style="position: fixed; left: 120px; top: 30px; width: 50px">');
other.onmouseenter = () => { tip.style = 'position: fixed; inset: 0 auto auto 0; width: 200px; height: 70px' };
other.onmouseleave = () => { tip.style = '' }"""
OTHER = "{css: '#other'}"
ROWS = [
    (row(TOOLTIP, f"{{click: {OTHER}}}, {{click: {GO}}}", ["other 340,40", "go 60,40"]), PASSES),
    (row(TOOLTIP, f"{{click: {OTHER}}}, {{fill: {{css: input}}, with: x}}"), PASSES),
    (row("", f"{{click: {GO}}}", ["go 60,40"]), PASSES),
    (row("go.style.border = '3px solid'", "{click: {css: '#go', offset: [5, 6]}}", ["go 28,29"]), PASSES),
    (row(SLIDES % 200, f"{{click: {GO}}}", ["go 160,40"]), PASSES),
    (row(SLIDES % 1200, f"{{click: {GO}}}", ["go 160,40"]), PASSES),
    (row(BY_SCRIPT, f"{{click: {GO}}}", ["go 160,40"]), PASSES),
    (row(SWAPS, f"{{click: {GO}}}", ["go 340,40"]), PASSES),
    (
        row("go.disabled = true; setTimeout(() => { go.disabled = false; }, 150)", f"{{click: {GO}}}", ["go 60,40"]),
        PASSES,
    ),
    (row("other.style.left = '20px'; setTimeout(() => other.remove(), 150)", f"{{click: {GO}}}", ["go 60,40"]), PASSES),
    (row("other.style.left = '20px'", f"{{click: {GO}, within: 600ms}}"), "it is covered by <button"),
    (row("other.style.left = '20px'", f"{{hover: {GO}, within: 600ms}}"), "it is covered by <button"),
    (row("go.ariaDisabled = 'true'", f"{{click: {GO}, within: 600ms}}"), "it is not enabled"),
    (row("", f"{{hover: {GO}}}, {{state: \"go.matches(':hover')\", equals: true, within: 1ms}}", []), PASSES),
    (row("", f"{{click: {GO}}}, {{eval: other.click()}}", ["go 60,40", "other 0,0"]), PASSES),
]


@pytest.mark.slow(seconds=8)
def test_the_pointer_gets_to_its_element(project):
    check_rows(project, APP, ROWS)
