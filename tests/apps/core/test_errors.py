"""An error fails the case, an everyday habit does not, and a failure shows the app's last words."""

import json
import re
from collections import Counter

import pytest
from harness import TESTS, case_text

ELECTRON = f"app: {{electron: {TESTS / 'samples/erring'}}}\n"
WEB = f"app: {{web: {TESTS / 'samples/erring'}}}\n"


def main(script):
    return json.dumps({"eval": f"Promise.resolve({script}).then(() => {{}})", "process": "main", "within": "20s"})


def page(script):
    return json.dumps({"eval": f"Promise.resolve({script}).then(() => {{}}, () => {{}})", "within": "20s"})


SERVED = main("serve()")
IN_ELECTRON = [
    (main("reject()"), "an unhandled rejection in the main process: Error: no database"),
    (main("thread()"), "a worker thread crashed: Error: the child gave up"),
    (main("forked('throw', {silent: true, env: {}})"), "the child process child.js died of an exception"),
    (main("forked('logAndExit')"), "the child process child.js died of an exception: Error: the child gave up"),
    (main("forked('reject')"), "the child process child.js died of an exception: Error: the child forgot"),
    (main("forked('nest')"), "the child process child.js died of an exception: Error: the child gave up"),
    (main("forked('signal')"), "the child process child.js was killed by SIGKILL"),
    (main("utility('throw')"), "the utility process child.js died of an exception: Error: the child gave up"),
    (main("utility('reject')"), "an unhandled rejection in the utility process child.js: Error: the child forgot"),
    (main("utility('signal')"), "the utility process child.js crashed (killed)"),
    (main("preload('broken.js')"), "a preload-error in broken.js: Error: this script broke"),
    (main("preload('gone.js')"), "a preload-error in gone.js: Error: ENOENT"),
    (main("load('file:///gone.html')"), "a window's page did not load: ERR_FILE_NOT_FOUND file:///gone.html"),
    (page("breakPreload()"), "Error: the preload broke"),
    (page("embed('broken.html?webview')"), "this script broke?webview"),
    (page("add('iframe', {src: 'gone.html'})"), "a frame's page did not load: ERR_FILE_NOT_FOUND"),
    (page("add('script', {src: 'gone.js'})"), "gone.js (net::ERR_FILE_NOT_FOUND)"),
    (page("new Worker('no-worker.js')"), "no-worker.js"),
]
IN_PAGES = [
    (page("add('iframe', {src: `${origin.replace('127.0.0.1', 'localhost')}/broken.html?far`})"), "broke?far"),
    (page("new Worker('broken.js?worker')"), "this script broke?worker"),
    (page("new Worker('forgetful.js').postMessage(1)"), "in the page: Error: the worker forgot"),
    (page("new SharedWorker('broken.js')"), "an uncaught exception in a shared worker: Error: this script broke"),
    (page("navigator.serviceWorker.register('broken.js')"), "in a service worker: Error: this script broke"),
    (
        page("navigator.serviceWorker.register('forgetful.js').then((it) => it.installing.postMessage(1))"),
        "in a service worker: Error: the worker forgot",
    ),
    (
        page("(onerror = () => true, setTimeout(() => { setTimeout(() => (onerror = null)); null.silent; }))"),
        "which its handler silenced: TypeError: Cannot read properties of null (reading 'silent')",
    ),
    (
        page("(onunhandledrejection = () => (onunhandledrejection = null) ?? false, void Promise.reject('hushed'))"),
        "which its handler silenced: hushed",
    ),
    (page("import('./gone.js')"), "gone.js (404)"),
    (page("new Worker('lost.js')"), "lost.js (404)"),
    (page("add('script', {type: 'module', src: 'index.html'})"), "Failed to load module script"),
    (page("add('script', {src: 'forgetful.js', integrity: 'sha256-' + 'A'.repeat(43) + '='})"), "a valid digest"),
    (page("(forbid(`script-src 'none'`), void add('script', {text: '1'}))"), "inline script"),
    (page("add('script', {src: 'forgetful.js?forbidden'})"), "forgetful.js?forbidden"),
]
HABITS = [
    main("awaitLate()"),
    main("killOwn()"),
    main("Promise.all([forked('exit'), utility('exit'), command()])"),
    main("fallBack()"),
    page("save()"),
    page("console.error('Refused to execute inline script, says the app')"),
    page("add('script', {src: 'http://127.0.0.1:1/analytics.js'})"),
    page("add('img', {src: 'gone.png'})"),
    page("add('iframe', {srcdoc: '<script>1</script>', csp: `default-src 'none'`})"),
    page("fetch('index.html', {signal: AbortSignal.abort()})"),
    page("embed('http://third-party.invalid:1/')"),
]


def check_each_is_heard(project, app, errors):
    """In one launch, so all are allowed. The journal has whatever would have failed the case."""
    allowed = json.dumps([words for _, words in errors])
    steps = "".join(f"{step}, " for step, _ in errors) + page("new Promise((done) => setTimeout(done, 1500))")
    result = project.run_plan(f"{app}cases:\n{case_text('a', steps, allow_errors=allowed, timeout='3m')}")
    heard = [entry["summary"] for entry in result.journal("a", "errors.jsonl")]
    assert result.status == 0, result
    for words, count in Counter(words for _, words in errors).items():
        assert sum(words in it for it in heard) >= count, (words, heard)


@pytest.mark.slow(seconds=12)
def test_each_error_of_an_electron_app_is_heard(project):
    check_each_is_heard(
        project, ELECTRON, [*IN_ELECTRON, (f"{SERVED}, {IN_PAGES[0][0]}", IN_PAGES[0][1]), *IN_PAGES[1:]]
    )


@pytest.mark.slow(seconds=5)
def test_each_error_of_a_web_app_is_heard(project):
    check_each_is_heard(project, WEB, IN_PAGES)


@pytest.mark.slow(seconds=8)
def test_everyday_habits_fail_nothing(project):
    steps = ", ".join([*HABITS, "{restart: quit}"])
    result = project.run_plan(f"{ELECTRON}env: {{LATE: 1}}\ncases:\n{case_text('a', steps, timeout='3m')}", "--strict")
    assert result.status == 0, result


@pytest.mark.slow(seconds=4)
def test_an_error_fails_its_case_at_the_apps_own_line(project):
    case = case_text("a", main("rejectMapped()"), allow_errors="['the disk is (empty', no database]")
    result = project.run_plan(f"{ELECTRON}cases:\n{case}")
    failure = result.case("a")["failure"]
    assert failure["message"] == "an unhandled rejection in the main process: Error: the disk is full"
    assert failure["details"][0].endswith("src/save.ts:4)")
    assert "UnhandledPromiseRejectionWarning" in (result.folder("a") / "app.log").read_text()  # as without us
    assert failure["details"][1:] == ["if that is expected, list it under `allow_errors`"]


@pytest.mark.slow(seconds=5)
def test_any_failure_shows_the_last_errors_and_log_lines(project):
    steps = [page("save()"), main("forked('exit')"), page("add('img', {src: 'gone.png'})")]
    steps += [page("[1, 2].map(() => console.error('no settings'))"), main("[1, 2].map(() => console.log('synced'))")]
    steps += [page("add('img', {src: 'https://news.test/ignored.png'})")]
    case = case_text("a", ", ".join(steps), "{text: status, equals: saved, within: 300ms}")
    result = project.run_plan(f"{ELECTRON}ignore_hosts: [news.test]\ncases:\n{case}")
    failure = result.case("a")["failure"]
    wanted = [
        r"'save': Error: the disk is full at \S*src/save.ts:4$",
        r"child.js exit` exited with code 1$",
        r"^GET file:\S*gone.png: net::ERR_FILE_NOT_FOUND$",
        r"^the page logged: no settings \(2 times\)$",
    ]
    for pattern, line in zip(wanted, failure["last_errors"], strict=True):
        assert re.search(pattern, line), result
    assert failure["log_tail"] == ["synced (2 times)"], result
    for shown in (result.output, *((result.evidence / name).read_text() for name in ("junit.xml", "report.html"))):
        assert "s last errors" in shown and "src/save.ts:4" in shown
