app: {electron: ../../samples/habits}
cases:
  - id: passed-unusual-windows
    matrix: {habit: [late, hidden-first, base-window, relaunches, relaunches-unheard]}
    env: {HABIT: "${{ habit }}"}
    what: The main window is found however the app opens it.
    why: Few apps open one plain window.
    how: [{click: shadowed}]
    oracle: [{that: It took the click., expect: [{text: status, equals: shadow}]}]

  - id: passed-dialog-at-start
    env: {HABIT: asks-at-start}
    prepare: [{answer: message, with: "Yes"}]
    what: A dialog that comes before any window is answered.
    why: The hooks must be there before the app's first line.
    how: []
    oracle: [{that: It was asked once., expect: [{native: , pick: "dialogs[].answer", equals: ["Yes"]}]}]

  - id: passed-restarts
    what: A kill gives no farewell and a quit does; the single-instance lock stops neither.
    why: The two must differ, or a crash test proves nothing.
    how:
      - restart: kill
      - {file: "${{ user_data }}/farewell", exists: false}
      - restart: quit
      - {file: "${{ user_data }}/farewell", equals: bye}
      - {eval: "electron.app.relaunch(); setTimeout(() => electron.app.exit(0)); null", process: main}
      - {state: "starts === 4 ? process.execPath : undefined", process: main, exists: true, within: 30s, save: binary}
      - write: launcher
        with: |
          #!/bin/sh
          LAUNCHER=used exec "${{ binary }}" "$@"
      - run: [chmod, +x, launcher]
      - eval: >-
          electron.app.relaunch({ execPath: require('node:path').resolve('launcher'), args: [electron.app.getAppPath(), '--again'] });
          setTimeout(() => electron.app.exit(0)); null
        process: main
      - {state: starts, process: main, equals: 5, within: 30s}
      - {eval: "electron.app.relaunch(); setTimeout(() => electron.app.exit(0)); null", process: main}
    oracle:
      - that: The app relaunched itself with the program and arguments of the time before, and is driven again.
        expect:
          - {state: "[starts, process.env.LAUNCHER, process.argv.at(-1)]", process: main, equals: [6, used, --again], within: 30s}
          - {text: status, equals: idle}

  - id: passed-beforeunload
    what: A page that refuses to unload keeps its window, and the case still ends.
    why: It hangs other tools.
    how:
      - eval: "void (onbeforeunload = (event) => { say('refused'); event.returnValue = false; })"
      - click: shadowed
      - close:
    oracle: [{that: The window stays., expect: [{text: status, equals: refused}, {windows: , length: 1, stays: 200ms}]}]

  - id: passed-clean-exit
    what: An app that quits by itself has not crashed.
    why: Closing the last window is a thing to test.
    how: [{close: }]
    oracle: [{that: It said farewell., expect: [{file: "${{ user_data }}/farewell", equals: bye}]}]

  - id: failed-absence-after-exit  # says: exited with code 0
    what: Nothing is hidden in an app that has ended.
    why: It would pass for the wrong reason.
    how: [{close: }, {file: "${{ user_data }}/farewell", equals: bye}]
    oracle: [{that: No alert shows., expect: [{hidden: alert, stays: 5s}]}]

  - id: failed-quit-cancelled  # says: did not quit
    env: {HABIT: cancels-quit}
    what: A restart by quitting fails if the app refuses.
    why: Killing it quietly would hide that.
    how: [{restart: quit, within: 3s}]
    oracle: [{that: It started twice., expect: [{state: starts, process: main, equals: 2}]}]

  - id: failed-throws-at-start  # says: uncaught exception in the main process: Error: no settings
    matrix: {habit: [throws-at-start, emits-at-start]}
    env: {HABIT: "${{ habit }}"}
    what: An exception in the main script is the failure.
    why: Electron would show a box and wait.
    how: []
    oracle: [{that: It is idle., expect: [{text: status, equals: idle}]}]

  - id: failed-page-throws  # says: uncaught exception in the page: Error: kaboom
    what: An uncaught exception in the page fails the case.
    why: The screen may look fine.
    how: [{click: throw}]
    oracle: [{that: It went on., expect: [{text: status, equals: thrown}]}]

  - id: passed-errors-allowed
    allow_errors: [kaboom, in main]
    what: Exceptions that the plan allows fail nothing.
    why: Some are the thing under test.
    how: [{click: throw}, {eval: "void setTimeout(() => { throw new Error('in main'); })", process: main}]
    oracle: [{that: It went on., expect: [{console: , some: {pick: text, contains: kaboom}}]}]

  - id: failed-renderer-crashes  # says: a renderer crashed
    what: A renderer's crash fails the case at once.
    why: The main process lives on.
    how: [{eval: "void setTimeout(() => electron.webContents.getAllWebContents()[0].forcefullyCrashRenderer())", process: main}]
    oracle: [{that: Nothing is written., expect: [{file: x, exists: false, stays: 20s}]}]

  - id: failed-no-such-button  # says: did you mean `Yes`
    env: {HABIT: asks-at-start}
    prepare: [{answer: message, with: Yess}]
    what: An answer that is no button of the dialog fails.
    why: Falling back on Cancel would hide the typo.
    how: []
    oracle: [{that: It is idle., expect: [{text: status, equals: idle}]}]

  - id: failed-confirm-unanswered  # says: nobody answers the confirm dialog "Sure?"
    what: A page's dialog that nobody answers fails by name.
    why: It would hang the page.
    how: [{click: ask}]
    oracle: [{that: It went on., expect: [{text: status, equals: unsure}]}]

  - id: passed-reads-never-interrupt
    what: The main process is read between its own turns, never in the middle of one.
    why: A read in the middle of making a window crashes Electron.
    how:
      - eval: >-
          void setTimeout(() => { globalThis.busy = true; for (const end = Date.now() + 600; Date.now() < end;); busy = false; }, 100)
        process: main
    oracle: [{that: No read finds it busy., expect: [{state: Boolean(globalThis.busy), process: main, equals: false, stays: 800ms}]}]
