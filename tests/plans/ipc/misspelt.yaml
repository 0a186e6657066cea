app: {electron: ../../samples/talker}
strict: true
fixtures: {main: {ipc: {handle: {usre: {result: Ada}}}}}
cases:
  - id: failed-a-misspelt-channel  # says: `usre` was never called, but `user` was
    what: A reply is given for a channel whose name is a little off.
    why: The app's own handler would answer unnoticed.
    how: []
    oracle: [{that: A user is shown., expect: [{text: user, equals: the real user}]}]
