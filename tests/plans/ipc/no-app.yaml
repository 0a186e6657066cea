fixtures: {main: {ipc: {}}}
cases:
  - id: blocked-nothing-to-watch  # says: the `ipc` fixture `main` needs an Electron app
    what: With no Electron app, the view is not taken for empty.
    why: No call could ever show in it.
    how: [{write: a.txt, with: a}]
    oracle: [{that: Nothing was called., expect: [{fixture: main, pick: calls, equals: []}]}]
