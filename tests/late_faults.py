# ruff: noqa: E501
"""Writes small Electron apps that do the wrong thing late, at the end of a random chain of work.

Each app says "done" at once. With FAULT=1 its chain ends in the fault, and without that it ends in nothing.
"""

import json
import random
from collections import defaultdict
from itertools import pairwise

API = "https://api.example.test"
DELAYS = (0, 300, 1500, 2500)  # of the fixture's routes, in milliseconds
WEB, NODE = ("page", "second", "worker"), ("main", "thread")
SLEEPER = "[`${__dirname}/sleeper.js`, %d]"
AS_NODE = "{ env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }"

# Work that stays in its world, with the worlds that can do it. `NEXT` goes on, and the limits are the manual's.
WAITS = [
    (WEB + NODE, lambda r: f"setTimeout(NEXT, {r.choice([0, 20, 150, 400, 1000])})"),
    (WEB + NODE, lambda r: f"(async () => {{ for (let n = 0; n < 2; n++) await Promise.resolve(); await sleep({r.randint(1, 900)}); NEXT(); }})()"),
    (WEB + NODE, lambda r: f"{{ const end = Date.now() + {r.randint(50, 700)}; setTimeout(() => {{ while (Date.now() < end); NEXT(); }}); }}"),
    (("page", "main"), lambda r: f"(function retry(left) {{ setTimeout(() => (left ? retry(left - 1) : NEXT()), {r.randint(50, 400)}); }})(3)"),
    (("page",), lambda r: f"{{ let n = 0; const id = setInterval(() => {{ if (++n === 5) {{ clearInterval(id); NEXT(); }} }}, {r.randint(20, 200)}); }}"),
    ((*WEB, "main"), lambda r: f"fetch('{API}/after/{r.choice(DELAYS)}').then((it) => it.json()).then(NEXT)"),
    (WEB, lambda r: f"{{ const it = new XMLHttpRequest(); it.open('GET', '{API}/after/{r.choice(DELAYS)}'); it.onload = NEXT; it.send(); }}"),
    ((*WEB, "main"), lambda r: f"fetch('{API}/stream').then(async (it) => {{ for (const parts = it.body.getReader(); !(await parts.read()).done;); NEXT(); }})"),
    (WEB, lambda r: "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = NEXT; port2.postMessage(0); }"),
    (WEB, lambda r: f"{{ const it = indexedDB.open('db{r.random()}'); it.onupgradeneeded = () => it.result.createObjectStore('s'); it.onsuccess = () => {{ const t = it.result.transaction('s', 'readwrite'); t.objectStore('s').put(1, 1); t.oncomplete = NEXT; }}; }}"),
    (WEB, lambda r: "new Blob(['x']).text().then(NEXT)"),
    (("page",), lambda r: "requestAnimationFrame(() => requestAnimationFrame(NEXT))"),
    (("page",), lambda r: "{ const end = Date.now() + 800; (function draw() { requestAnimationFrame(Date.now() < end ? draw : NEXT); })(); }"),
    (("page",), lambda r: "requestIdleCallback(() => requestIdleCallback(NEXT))"),
    (WEB, lambda r: f"scheduler.postTask(NEXT, {{ delay: {r.randint(0, 900)} }})"),
    (WEB, lambda r: "Object.assign(new FileReader(), { onload: NEXT }).readAsDataURL(new Blob([new Uint8Array(2e7)]))"),
    (("page",), lambda r: "{ const it = Object.assign(document.createElement('canvas'), { width: 3000, height: 3000 }); it.getContext('2d').fillRect(0, 0, 9, 9); it.toBlob(NEXT); }"),
    (WEB + NODE, lambda r: f"(globalThis.limit = AbortSignal.timeout({r.randint(1, 900)})).addEventListener('abort', NEXT)"),
    (WEB + NODE, lambda r: "crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']).then((key) => crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 6e5 }, key, 256)).then(NEXT)"),
    (NODE, lambda r: "require('node:util').promisify(require('node:crypto').scrypt)('a', 'b', 32, { p: 4 }).then(NEXT)"),
    (NODE, lambda r: "require('node:zlib').gzip(require('node:crypto').randomBytes(6e6), NEXT)"),
    (NODE, lambda r: "require('node:zlib').createGzip().end(require('node:crypto').randomBytes(6e6)).resume().on('end', NEXT)"),
    (("page",), lambda r: f"box.animate([{{ opacity: 0.5 }}, {{ opacity: 1 }}], {r.randint(100, 1000)}).finished.then(NEXT)"),
    (("page",), lambda r: f"{{ box.addEventListener('transitionend', NEXT, {{ once: true }}); box.style.transition = 'width {r.randint(100, 900)}ms'; box.style.width = `${{box.offsetWidth + 9}}px`; }}"),
    (("page",), lambda r: "{ const it = new ResizeObserver(() => { it.disconnect(); NEXT(); }); it.observe(box); }"),
    (("page",), lambda r: f"import('./lazy.js?{r.random()}').then(NEXT)"),
    (("page",), lambda r: f"bridge.invoke('wait', {r.choice([5, 600, 1900, 3500])}).then(NEXT)"),
    (NODE, lambda r: f"require('node:timers/promises').setTimeout({r.randint(1, 1000)}).then(NEXT)"),
    (NODE, lambda r: "fs.promises.writeFile('scratch', 'x'.repeat(5e6)).then(() => fs.promises.readFile('scratch')).then(NEXT)"),
    (NODE, lambda r: "fs.createReadStream(process.execPath, { end: 2e7 }).pipe(fs.createWriteStream('copy')).on('close', NEXT)"),
    (NODE, lambda r: "require('node:crypto').pbkdf2('a', 'b', 3e5, 32, 'sha256', NEXT)"),
    (("main",), lambda r: f"require('node:https').get('{API}/after/{r.choice(DELAYS)}', (it) => it.resume().on('end', NEXT))"),
    (("main",), lambda r: f"net.fetch('{API}/after/{r.choice(DELAYS)}').then(NEXT)"),
    (("main",), lambda r: f"require('node:child_process').execFile(process.execPath, {SLEEPER % r.randint(0, 900)}, {AS_NODE}, NEXT)"),
    (("main",), lambda r: f"utilityProcess.fork(`${{__dirname}}/sleeper.js`, ['{r.randint(0, 900)}']).on('exit', NEXT)"),
    (("main",), lambda r: f"{{ agent.stdout.once('data', NEXT); agent.stdin.write('{r.randint(0, 800)}\\n'); }}"),
]  # fmt: skip
# Ways from one world to another. `NAME` is the next hop's.
MOVES = {
    ("page", "main"): ["bridge.invoke('hop', NAME)", "bridge.send('hop', NAME)"],
    ("page", "worker"): ["worker.postMessage(NAME)", "Object.assign(new Worker('worker.js'), { onmessage: worker.onmessage }).postMessage(NAME)"],
    ("worker", "page"): ["postMessage(NAME)"],
    ("main", "page"): ["window.webContents.send('hop', NAME)", "window.webContents.executeJavaScript(`hops[${NAME}](); 0`)"],
    ("main", "thread"): ["thread.postMessage(NAME)", "newThread().postMessage(NAME)"],
    ("thread", "main"): ["parentPort.postMessage(NAME)"],
    ("main", "second"): ["new BrowserWindow({ show: false, webPreferences }).loadFile('second.html', { hash: String(NAME) })"],
    ("second", "main"): ["bridge.send('hop', NAME)"],
}  # fmt: skip
# Each fault, with the world that it happens in and what the failure must say.
FAULTS = [
    ("page", "error.hidden = false", "No error is shown"),
    ("page", f"fetch('{API}/pay', {{ method: 'POST' }})", "Nothing is paid"),
    ("main", f"fetch('{API}/pay', {{ method: 'POST' }})", "Nothing is paid"),
    ("main", "fs.promises.rm('keep.txt')", "The file is kept"),
    ("page", "null.length", "reading 'length'"),
]
# What real apps do all the time.
NOISE = [
    ("page", "(function tick() { time.textContent = Date.now(); setTimeout(tick, 250); })()"),
    ("page", "(function draw() { requestAnimationFrame(draw); })()"),
    ("page", f"setInterval(() => fetch('{API}/news'), 400)"),
    ("page", "(async () => { for (;;) { await bridge.invoke('wait', 30); await sleep(100); } })()"),
    ("page", "time.animate([{ opacity: 0.5 }, { opacity: 1 }], { duration: 500, iterations: Infinity })"),
    ("page", "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = () => setTimeout(() => port2.postMessage(0), 300); port2.postMessage(0); }"),
    ("worker", "setInterval(() => {}, 50)"),
    ("main", "setInterval(() => fs.promises.stat('.'), 100)"),
    ("main", "(async () => { for (;;) await sleep(500); })()"),
    ("main", "setInterval(() => window?.webContents.send('noise'), 200)"),
]  # fmt: skip

COMMON = "const hops = {};\nconst sleep = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });\n"
SCRIPTS = {
    "main": f"""const {{ app, BrowserWindow, ipcMain, net, utilityProcess }} = require('electron');
const fs = require('node:fs');
const newThread = () => new (require('node:worker_threads').Worker)(`${{__dirname}}/thread.js`).on('message', (name) => hops[name]());
const thread = newThread();
const agent = require('node:child_process').spawn(process.execPath, [`${{__dirname}}/agent.js`], {AS_NODE});
const webPreferences = {{ preload: `${{__dirname}}/preload.js` }};
const isFaulty = process.env.FAULT === '1';
let window;
ipcMain.handle('hop', (_event, name) => {{ hops[name](); }});
ipcMain.on('hop', (_event, name) => hops[name]());
ipcMain.handle('wait', (_event, ms) => sleep(ms));
agent.stdout.once('data', () => app.whenReady().then(() => {{
  window = new BrowserWindow({{ webPreferences }});
  window.loadFile('page.html', {{ hash: String(isFaulty) }});
}}));
""",
    "page": """const isFaulty = location.hash === '#true';
const worker = Object.assign(new Worker('worker.js'), { onmessage: ({ data }) => hops[data]() });
bridge.on('hop', (name) => hops[name]());
go.onclick = () => { out.textContent = 'done'; hops[0](); };
""",
    "second": "addEventListener('DOMContentLoaded', () => hops[location.hash.slice(1)]());\n",
    "worker": "onmessage = ({ data }) => hops[data]();\n",
    "thread": """const fs = require('node:fs');
const { parentPort } = require('node:worker_threads');
parentPort.on('message', (name) => hops[name]());
""",
}
FILES = {
    "package.json": '{"main": "main.js"}',
    "preload.js": """const { contextBridge, ipcRenderer } = require('electron');
contextBridge.exposeInMainWorld('bridge', {
  invoke: (...given) => ipcRenderer.invoke(...given),
  send: (...given) => ipcRenderer.send(...given),
  on: (channel, hear) => { ipcRenderer.on(channel, (_event, ...given) => hear(...given)); },
});
""",
    "page.html": """<!doctype html><button id="go" data-testid="go">Go</button><p id="out" data-testid="status">idle</p>
<p id="error" data-testid="error" hidden>It failed</p><p id="time">0</p><div id="box" style="width: 9px">.</div>
<script src="page.js"></script>""",
    "second.html": '<!doctype html><script src="second.js"></script>',
    "lazy.js": "export {};",
    "sleeper.js": "setTimeout(() => process.exit(), Number(process.argv[2]));",
    "agent.js": "console.log('ready'); process.stdin.on('data', (ms) => setTimeout(console.log, Number(ms), 'answer'));",
}
CASE = """  - id: {id}
    env: {{FAULT: "{fault}"}}
    what: A click sets off a chain of work.
    why: The claims hold until the chain has ended.
    how: [{{write: keep.txt, with: kept}}, {{click: go}}]
    oracle:
      - {{that: It says that it is done., within: 40s, expect: [{{text: status, equals: done}}]}}
      - {{that: No error is shown., within: 1s, expect: [{{hidden: error}}]}}
      - {{that: Nothing is paid., within: 1s, expect: [{{fixture: api, pick: "requests[?path == '/pay']", length: 0}}]}}
      - {{that: The file is kept., within: 1s, expect: [{{file: keep.txt, equals: kept}}]}}
"""
ROUTES = {
    **{f"GET /after/{ms}": {"json": {}} | ({"delay": f"{ms}ms"} if ms else {}) for ms in DELAYS},
    "GET /stream": {"stream": [{"body": "a", "delay": "400ms"}] * 3},
    "GET /news": {"json": {}, "delay": "500ms"},
    "POST /pay": {"status": 201},
}


def _chain(chance, goal):
    """Each hop, with its world."""
    world, hops, length = "page", [], chance.randint(1, 7)
    while len(hops) < length or world != goal:
        onward = [to for origin, to in MOVES if origin == world and (len(hops) < length or to in ("page", "main"))]
        if len(hops) >= length or chance.random() < (0.6 if world in ("page", "main") else 0.2):
            hops.append((world, chance.choice(MOVES[world, to := chance.choice(onward)])))
            world = to
        else:
            hops.append((world, chance.choice([code for worlds, code in WAITS if world in worlds])(chance)))
    return hops


def _write_app(folder, hops, noise=()):
    code = defaultdict(str)
    for number, (world, hop) in enumerate(hops):
        hop = hop.replace("NEXT", f"hops[{number + 1}]").replace("NAME", str(number + 1))
        code[world] += f"hops[{number}] = function hop{number}() {{ {hop}; }};\n"
    for world, loop in noise:
        code[world] += f"{loop};\n"
    folder.mkdir(parents=True)
    for name, text in (FILES | {f"{world}.js": COMMON + it + code[world] for world, it in SCRIPTS.items()}).items():
        (folder / name).write_text(text)


def _write_plan(file, app, cases):
    fixtures = {"api": {"http": {"hosts": [API.removeprefix("https://")], "routes": ROUTES}}}
    file.write_text(f"app: {{electron: {app}}}\nfixtures: {json.dumps(fixtures)}\ncases:\n{cases}")
    return file


class _Slow(random.Random):
    """Chooses times that nothing else would cover by chance, and no longer ones."""

    def choice(self, times):
        return min(it for it in times if it >= 300)

    def randint(self, _least, most):
        return min(most, 400)


def write_each_source(folder, world):
    """A plan that sets off each kind of work of that world by itself, and has a claim wait for its end."""
    there, back = {"page": ((), ()), "worker": (("worker",), ("page",)), "main": (("main",), ("page",))}.get(
        world, (("main", world), ("main", "page"))
    )
    hops, steps = [("page", "hops[window.first]()")], []
    for code in (code(_Slow()) for worlds, code in WAITS if world in worlds):
        first = len(hops)
        hops += [(way[0], MOVES[way][0]) for way in pairwise(("page", *there))]
        hops += [(world, code), *((way[0], MOVES[way][0]) for way in pairwise((world, *back)))]
        hops.append(("page", f"window.ended = {first}"))
        ended = {"state": "window.ended", "equals": first, "within": "1ms", "note": code.replace("${", "$ {")}
        steps += [{"eval": f"window.first = {first}"}, {"click": "go"}, {"verify": "done"}, ended]
    _write_app(folder / world, hops)
    claim = {"name": "done", "that": "It is done.", "within": "20s", "expect": [{"text": "status", "equals": "done"}]}
    case = {"id": "passed-each", "what": "Work is set off.", "why": "A claim waits for it.", "timeout": "3m"}
    return _write_plan(folder / f"{world}.yaml", world, f"  - {json.dumps(case | {'how': steps, 'oracle': [claim]})}\n")


def write_plans(folder, seed):
    """One that must fail and one that must pass, each with the app of that seed."""
    goal, fault, says = (chance := random.Random(seed)).choice(FAULTS)
    hops = [*_chain(chance, goal), (goal, f"if (isFaulty) {fault}")]
    _write_app(folder / f"app-{seed}", hops, chance.sample(NOISE, chance.choice([0, 0, 0, 1, 2, 4])))
    cases = CASE.format(id=f"failed-{seed}  # says: {says}", fault=1) + CASE.format(id=f"passed-{seed}", fault=0)
    return _write_plan(folder / f"plan-{seed}.yaml", f"app-{seed}", cases)
