app: {electron: ../../samples/timers, clock: 2031-03-01T10:00+01:00}
strict: true
cases:
  - id: passed-in-order
    matrix: {unsandboxed: ["", "1"]}
    env: {UNSANDBOXED: "${{ unsandboxed }}"}
    what: Every kind of timer fires in its turn, in each process, and reads the time at which it was due.
    why: One process that ran ahead would see a past that never was.
    how:
      - {state: window.frame, matches: "^loaded 2031-03-01T09:00"}
      - advance: 30s
      - {state: rang, process: main, equals: []}
      - advance: 10m
      - {eval: rang, process: main, save: at_once}
    oracle:
      - that: They had all fired when the step ended.
        expect:
          - expr: at_once
            equals: [global 1, page 2, timers 3, preload 4, promises 7, signal 8, import 9]
          - {state: ticks, process: main, equals: 10}
          - {state: window.frame, matches: "^rang 2031-03-01T09:06"}
          - {state: window.worker, matches: "^2031-03-01T09:04"}
          - {state: globalThis.thread, process: main, matches: "^2031-03-01T09:04"}
      - that: Each way to ask for the time agrees.
        expect:
          - each: [renderer, main]
            as: process
            do:
              - state: |
                  [Date.now(), performance.timeOrigin + performance.now(), new (class extends Date {})(), Date.parse(Date())]
                    .map((time) => new Date(time).toISOString().slice(0, 15))
                process: ${{ process }}
                every: {equals: "2031-03-01T09:1"}
              - {state: "new Intl.DateTimeFormat('en', {year: 'numeric'}).format()", process: "${{ process }}", equals: "2031"}
              - {state: performance.now(), process: "${{ process }}", gte: 630000, lt: 700000}
          - {state: process.uptime(), process: main, gte: 630}
          - {state: "new Promise(requestAnimationFrame)", gte: 630000}
          - {state: "new Promise((resolve) => setTimeout(resolve, 20, 'runs on'))", equals: runs on}

  - id: passed-later-pages-and-launches
    what: A reload, a new window, a restart, a stop and a relaunch all find the clock where it was.
    why: A clock that falls back to the start makes every stored time lie in the future.
    how:
      - advance: 1h
      - reload:
      - {text: loaded, matches: "^2031-03-01T10:0"}
      - {state: window.frame, matches: "^loaded 2031-03-01T10:0"}
      - {eval: "void setTimeout(open, 30 * 60000, {late: 1})", process: main}
      - advance: 31m
      - {text: {testid: loaded, window: {title: "Timers?late=1"}}, matches: "^2031-03-01T10:3"}
      - {text: {testid: alarm, window: {title: "Timers?late=1"}}, equals: waiting}
      - restart: kill
      - {text: loaded, matches: "^2031-03-01T10:3"}
      - stop:
      - advance: 24h
      - start:
      - {text: loaded, matches: "^2031-03-02T10:3"}
      - {eval: "void setTimeout(() => { electron.app.relaunch(); electron.app.exit(); }, 60000)", process: main}
      - advance: 1h
    oracle:
      - that: The relaunched app has the time too.
        expect:
          - {text: loaded, matches: "^2031-03-02T11:3", within: 30s}
          - {state: new Date().toISOString(), process: main, matches: "^2031-03-02T11:3"}

  - id: passed-loads-and-a-quit
    what: A page, frame or window that a timer loads has its own timers fired in the same step, and a timer may quit.
    why: A page that refreshes itself must do so each time, and a timer that never fires proves nothing.
    how:
      - {state: window.frame, matches: ^loaded}
      - eval: |
          const frame = Object.assign(document.createElement('iframe'), {sandbox: 'allow-scripts'});
          frame.srcdoc = `<script>setTimeout(() => parent.postMessage(new Date().toISOString(), '*'), 60000)</script>`;
          setTimeout(() => document.body.append(frame), 60000);
          void setTimeout(() => { location.hash = 'within'; }, 30000);
      - advance: 3m
      - {state: window.frame, matches: "^2031-03-01T09:02"}
      - eval: "sessionStorage.reloads = 3; void setTimeout(() => location.reload(), 60000)"
      - advance: 20m
      - {state: sessionStorage.reloads, equals: "0"}
      - {text: loaded, matches: "^2031-03-01T09:19"}
      - eval: |
          electron.webContents.getAllWebContents()[0].on('will-navigate', (event) => event.preventDefault());
          void setTimeout(open, 2 * 60000, {late: 1});
        process: main
      - eval: "void setTimeout(() => { location.href = 'frame.html'; }, 60000)"
      - advance: 5m
      - {text: {testid: alarm, window: {title: "Timers?late=1"}}, equals: rang}
      - eval: |
          const fs = require('node:fs');
          electron.app.on('quit', () => fs.writeFileSync('${{ workspace }}/left.txt', 'quit'));
          void setTimeout(() => electron.app.quit(), 60000);
        process: main
      - advance: 1h
    oracle: [{that: The app quit., expect: [{file: left.txt, equals: quit, within: 15s}]}]

  - id: failed-timer-throws  # says: an uncaught exception in the main process: Error: too late
    what: Fast intervals fire every time, and a timer that throws fails the case.
    why: A timer that the runner fires must behave as one that time fires.
    how:
      - {eval: "globalThis.fast = 0; void setInterval(() => fast++, 100)", process: main}
      - eval: "window.fast = 0; void setInterval(() => fast++, 250)"
      - advance: 10m
      - {state: fast, process: main, gte: 6000, lt: 6300}
      - {state: fast, gte: 2400, lt: 2520}
      - {eval: "void setTimeout(() => { throw new Error('too late'); }, 60000)", process: main}
      - advance: 1m
    oracle: [{that: The app is still there., expect: [{visible: alarm}]}]
