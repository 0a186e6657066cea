app: {electron: ../../samples/app}
cases:
  - id: failed-it-throws-as-it-quits  # says: as the app quit, an uncaught exception in the main process: Error: cannot save
    env: {QUIRK: throws-at-quit}
    what: The code that saves on the way out throws.
    why: The app ends all the same, so nothing else would show it.
    how: [{stop: }]
    oracle: [{that: It has stopped., expect: [{expr: "1", equals: 1}]}]

  - id: failed-it-ends-badly-in-a-restart  # says: exited with code 7 when it was asked to quit
    env: {QUIRK: quits-badly}
    what: The app fails on its way out of a restart.
    why: The next start would hide that.
    how: [{restart: quit}]
    oracle: [{that: It is back., expect: [{text: count, equals: "0"}]}]
