"""Each verb, where it fails. A row is the steps, and what the failure must say."""

import pytest
from attempts import check_rows
from harness import TESTS

SOON = "within: 300ms"
BLINK = "do: [{click: blink}, {text: status, equals: blinked}]"
PAGE = [
    (f"{{click: staus, {SOON}}}", "did you mean `status`? It finds <"),
    (f"{{click: {{text: Browes}}, {SOON}}}", "did you mean `{text: Browse}`?"),
    (f"{{click: {{role: link, name: Browse}}, {SOON}}}", "did you mean `browse`?"),
    (f"{{click: {{css: .viel}}, {SOON}}}", "did you mean `{css: .veil"),
    (f"{{click: {{testid: item, has_text: thre3}}, {SOON}}}", "did you mean `{testid: item, has_text: three}`?"),
    (f"{{click: {{testid: status, in: card}}, {SOON}}}", "did you mean `status`?"),
    (f"{{click: items, {SOON}}}", "did you mean `{testid: item, nth: 0}`? It finds the first of 3"),
    (f"{{click: zzzqqq, {SOON}}}", "with the test ids: "),
    (f"{{click: item, {SOON}}}", '<li draggable="true" data-testid="item"> three'),
    ("{click: under, within: 1s}", 'it is covered by <span class="veil">'),
    (f"{{click: {{testid: more, window: {{title: Nope}}}}, {SOON}}}", 'no window has the title "Nope"'),
    ("{hover: unseen, within: 1s}", "unseen is not visible: it is not displayed"),
    ("{fill: frozen, with: x, within: 1s}", "frozen is disabled"),
    ("{fill: card, with: x}", "not an <input>"),
    (f"{{type: frozen, with: x, {SOON}}}", "frozen is disabled"),
    (f"{{check: card, {SOON}}}", "card is nothing that can be checked"),
    ("{eval: 'document.onclick = () => false; 0'}, {check: agree, within: 1s}", "agree was clicked, and is still off"),
    ("{eval: 'document.onclick = null; document.activeElement.blur()'}, {check: item, within: 300ms}", "3 elements"),
    (f"{{click: {{testid: unseen, visible: true}}, {SOON}}}", "without `visible`, it would match"),
    (f"{{click: {{testid: item, has: more}}, {SOON}}}", "without `has`, it would match"),
    ("{eval: 'await 0; nope()'}", "nope is not defined"),
    ("{eval: 'await 0; throw `plain`', process: main}", "plain"),
    ("{eval: 'await 0; const = 1'}", "SyntaxError"),
    ("{press: Entr}", 'Unknown key: "Entr"'),
    ("{select: colour, with: Blue, within: 1s}", "did not find some options"),
    ("{select: colour, with: Grey, within: 500ms}", "option being selected is not enabled"),
    (f"{{drag: words, to: nowhere, {SOON}}}", "nothing matches nowhere"),
    ("{scroll: unseen, within: 1s}", "unseen is not visible: it is not displayed"),
    ("{upload: file, with: lost.txt}", "there is no lost.txt"),
    ("{drop: zone, with: lost.txt}", "there is no lost.txt"),
    (f"{{paste: frozen, with: x, {SOON}}}", "frozen is disabled"),
    ("{eval: nope()}", "nope is not defined"),
    ("{eval: nope(), process: main}", "nope is not defined"),
    (f"{{screenshot: x, at: nowhere, {SOON}}}", "nothing matches nowhere"),
    (f"{{screenshot: x, at: pad, window: {{title: Nope}}, {SOON}}}", "no window has"),
    (f"{{reload: , window: {{title: Nope}}, {SOON}}}", '"Widgets"'),
    (f"{{focus: {{title: Nope}}, {SOON}}}", "no window has"),
    ("{close: name}", "`close` takes a window"),
    (f"{{resize: [9, 9], window: {{url: nope}}, {SOON}}}", "no window has"),
    (f"{{menu: [Fil, Quit], {SOON}}}", "did you mean `File`"),
    ("{menu: [File]}", "opens a submenu"),
    ("{shortcut: Control+Entr}", "is no shortcut"),
    (f"{{tray: , {SOON}}}", "the app has no tray icon"),
    (f"{{trays: , length: 1, {SOON}}}", "expected 1, got 0"),
    ("{answer: opne, with: x}", "did you mean `open`"),
    (f"{{visible: unseen, {SOON}}}", "unseen is there, but not visible"),
    (f"{{visible: nowhere, {SOON}}}", "nothing matches nowhere"),
    (f"{{visible: item, {SOON}}}", "3 elements match item"),
    (f"{{hidden: item, {SOON}}}", "item is visible"),
    (f"{{hidden: {{testid: item, in: lsit}}, {SOON}}}", "nothing matches lsit"),
    (f"{{hidden: {{testid: item, frame: farme}}, {SOON}}}", "nothing matches farme"),
    (f"{{enabled: frozen, {SOON}}}", "frozen is disabled"),
    (f"{{disabled: name, {SOON}}}", "name is enabled"),
    (f"{{checked: agree, {SOON}}}", "agree is not checked"),
    (f"{{checked: card, equals: false, {SOON}}}", "nothing that can be checked"),
    (f"{{focused: agree, {SOON}}}", "agree is not focused"),
    (f"{{text: mixed, contains: secret, {SOON}}}", 'got "Shown twice"'),
    (f"{{text: nowhere, not: {{equals: x}}, {SOON}}}", "nothing matches nowhere"),
    (f"{{texts: item, equals: [one], {SOON}}}", "expected 1 items, got 3"),
    (f"{{value: card, equals: x, {SOON}}}", "is no field"),
    (f"{{attributes: name, like: {{placeholder: x}}, {SOON}}}", 'got "Your name"'),
    (f"{{count: item, equals: 2, {SOON}}}", "expected 2, got 3"),
    (f"{{style: pad, pick: widht, equals: 1px, {SOON}}}", "did you mean `width`"),
    (f"{{box: unseen, pick: width, equals: 0, {SOON}}}", "has no box"),
    (f"{{aria: list, contains: four, {SOON}}}", "listitem: three"),
    (f"{{state: window.nothing, not: {{equals: 1}}, {SOON}}}", "the value is undefined"),
    (f"{{windows: , length: 2, {SOON}}}", "expected 2, got 1"),
    (f"{{native: , pick: opened, length: 1, {SOON}}}", "expected 1, got 0"),
    (f"{{clipboard: , equals: x, {SOON}}}", 'expected "x", got ""'),
    (f"{{console: , some: {{like: {{text: x}}}}, {SOON}}}", "did not hold"),
    (f"{{network: , some: {{like: {{status: 500}}}}, {SOON}}}", "did not hold"),
    (f"{{log: , contains: never printed, {SOON}}}", "expected it to contain"),
    ("{text: status, equals: done, within: 10m, fail_if: {visible: pad}}", "`fail_if` holds"),
    ("{hidden: {css: 'p:visble > .none'}}", "no valid CSS selector; did you mean `:visible`"),
    ("{count: {css: 'p['}, equals: 0}", "cannot be searched for"),
    ("{visible: pad, fail_if: {visible: {css: 'p:wrong .none'}}}", "no valid CSS selector"),
    ("{hidden: {text: {matches: '(?P<a>x)'}}}", "cannot be searched for"),
    ("{hidden: {role: \"${{ 'buton' }}\"}}", "did you mean `button`"),
    (f"{{count: {{css: '> p:has-text(\"a\"):visible, li:not(.a, .b)'}}, equals: 0, {SOON}}}", "expected 0, got 3"),
    (f"{{pixels: unseen, same_as: ../app/main.js, {SOON}}}", "unseen is not visible"),
    (f"{{state: 'new Promise(() => {{}})', equals: 1, {SOON}}}", "the app itself still answers"),
    # States that last less than a frame.
    (f"{{always: [{{hidden: {{role: alert}}}}], {BLINK}}}", "did not hold at every moment"),
    (f"{{reload: }}, {{always: {{state: busy, equals: false}}, {BLINK}}}", "expected false, got true"),
    ("{click: blink}, {hidden: alert, stays: 2s}", "did not stay so for 2s"),
    (
        f"{{reload: }}, {{sometime: [{{visible: alert}}, {{visible: unseen}}], {BLINK}}}",
        "at any moment\nunseen is there",
    ),
    ("{click: popup}, {drag: words, to: {role: heading, window: {title: Other}}}", "cannot leave its window"),
    (f"{{goto: sight.html}}, {{showing: gone, {SOON}}}", "gone is not displayed"),
    (f"{{showing: nowhere, {SOON}}}", "nothing matches nowhere"),
    (f"{{showing: faded, {SOON}}}", "faded is transparent"),
    (f"{{showing: inkless, {SOON}}}", "inkless is blank"),
    (f"{{showing: away, {SOON}}}", "away is off the page"),
    (f"{{showing: folded, {SOON}}}", "folded is clipped away"),
    ("{pixels: folded, same_as: ../app/main.js, within: 1s}", "folded is not visible: it is clipped away"),
    (f"{{showing: cut, {SOON}}}", "cut is clipped away"),
    (f"{{showing: covered, {SOON}}}", 'covered is covered by <div class="cover"'),
    (f"{{showing: inert, equals: false, {SOON}}}", "no telling what covers it"),
    (f"{{showing: {{testid: framed, frame: faded-frame}}, {SOON}}}", "in a frame that is transparent"),
    (f"{{eval: 'void document.open()'}}, {{hidden: error, {SOON}}}", "the page is still loading"),
    ("{goto: lost.html}", "ERR_FILE_NOT_FOUND"),
]
HOST = [
    ("{write: notes.txt, with: {a: 1}}", "has no suffix of JSON"),
    ("{write: a, with: x}, {write: a/b, with: x}", "File exists"),
    ("{write: a.toml, with: {a: null}}", "cannot be written as TOML"),
    ("{copy: lost, to: x}", "there is no lost beside the plan or in the workspace"),
    ("{remove: lost}", "No such file"),
    ('{remove: "${{ plan_dir }}/app"}', "outside the sandbox"),
    ("{run: [sh, -c, 'echo sorry >&2; exit 2']}", "stderr: sorry"),
    ("{run: [sh, -c, 'echo so far; sleep 600'], within: 1s}", "stdout: so far"),
    ("{run: [echo, a], pick: stdout, equals: b}", 'expected "b"'),
    ("{run: [sh, -c, 'touch x; sleep 600'], within: 10m, fail_if: {file: x, exists: true}}", "`fail_if` holds"),
    ("{request: 'GET http://127.0.0.1:1/'}", "GET http://127.0.0.1:1/ failed"),
    ("{sql: selct 1, db: a.db}", "syntax error"),
    ("{sql: create table t (n), db: a.db}, {rows: delete from t, db: a.db, length: 0, within: 0ms}", "readonly"),
    ("{rows: select 1, db: lost.db, length: 0, within: 0ms}", "lost.db"),
    ("{file: lost.txt, not: {contains: x}, within: 0ms}", "there is no "),
    ("{write: a.json, with: '{'}, {file: a.json, exists: true, within: 0ms}", "a.json is not valid JSON"),
    ("{log: '*.log', not: {contains: x}, within: 0ms}", "no file matches *.log"),
    ("{copy: app, to: .}, {write: new, with: x}, {tree: ., same_as: app, within: 0ms}", "new   is not expected"),
    ("{copy: app, to: .}, {write: main.js, with: x, append: true}, {tree: ., same_as: app, within: 0ms}", "+x"),
    ("{each: \"${{ 'text' }}\", do: []}", "`each` must be a list"),
    ('{each: "${{ range(20000) }}", do: []}', "at most 10000 items"),
    ("{use: \"${{ 'lost' }}\"}", "unknown flow `lost`"),
    ("{each: [1], within: 200ms, do: [{run: [sleep, 600]}]}", "`each` did not finish within 200ms"),
    ("{expr: \"{'a': 1}\", save: x}, {expr: x.b, equals: 1, within: 0ms}", "unknown field `b`"),
]
STDIO = [
    ("{rpc: add, with: {terms: [1]}}", "nobody answers the app's request `permission`"),
    (
        "{answer: permission, with: {allow: true}}, {rpc: add, with: {terms: [1]}, fails: true}",
        "a result, not an error",
    ),
    ("{answer: permission, with: {allow: true}}, {notify: add}, {messages: , length: 9}", "KeyError: 'id'"),
    ("{messages: , length: 1, within: 0ms}", "expected 1, got 0"),
]


def cases_of(rows):
    return "cases:\n" + "".join(
        f"  - id: failed-{index}  # says: {says}\n    what: A step fails.\n    why: It must say why.\n"
        f"    how: [{steps}]\n    oracle: [{{that: It went on., expect: [{{expr: '1', equals: 1}}]}}]\n"
        for index, (steps, says) in enumerate(rows)
    )


@pytest.mark.fast
def test_host_steps_fail_and_say_why(project):
    project.check_plan(project.write("plan.yaml", cases_of(HOST)))
    assert (project.root / "app/main.js").exists()


@pytest.mark.fast
def test_stdio_steps_fail_and_say_why(project):
    app = 'app: {stdio: [python3, "${{ plan_dir }}/tools/rpc_server.py"]}\n'
    project.check_plan(project.write("plan.yaml", app + cases_of(STDIO)))


def test_page_steps_fail_and_say_why(project):
    check_rows(project, f"app: {{electron: {TESTS / 'samples/habits'}}}\nallow_errors: [lost.html]\n", PAGE)
