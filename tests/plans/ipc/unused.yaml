app: {electron: ../../samples/talker}
fixtures: {main: {ipc: {handle: {usre: {result: Ada}}}}}
cases:
  - id: failed-a-misspelt-channel  # says: did you mean `user`?
    what: A reply is given for a channel whose name is a little off.
    why: The app's own handler would answer unnoticed.
    how: []
    oracle: &real [{that: A user is shown., expect: [{text: user, equals: the real user}]}]

  - id: failed-an-invoke-with-no-handler  # says: nothing would answer invoke note()
    fixtures: {main: {ipc: {handle: {note: {result: 1, optional: true}}}}}
    what: The page invokes a channel on which the app only listens.
    why: Without the stub, the feature is broken.
    how: [{eval: "ask('note')"}]
    oracle: *real

  - id: failed-a-message-with-no-listener  # says: nothing would answer send echo()
    fixtures: {main: {ipc: {handle: {echo: {result: null}}}}}
    what: The page sends to a channel that can only be invoked.
    why: Without the stub, the message is lost.
    how: [{eval: "ipc.send('echo')"}]
    oracle: *real

  - id: failed-a-reply-is-left  # says: reply 2 to `echo` of fixture `main` was never asked for
    fixtures: {main: {ipc: {handle: {echo: [{error: busy}, {result: 1}]}}}}
    what: The page does not try again.
    why: The case is about the second try.
    how: [{eval: "ask('echo')"}]
    oracle: *real

  - id: passed-each-kind-of-handler
    fixtures:
      main: {ipc: {handle: {own: {result: 1}, port: {result: null}, once: {result: 2}, later: {result: 3, optional: true}}}}
    what: The handlers belong to a window, listen for a port, come late, or never come.
    why: Apps do not register them all on `ipcMain` at the start.
    how:
      - {eval: "void require('electron').ipcMain.once('once', () => {})", process: main}
      - {eval: "ask('own')", equals: 1}
      - eval: "ipc.postMessage('port', null)"
      - {eval: "ipc.sendSync('once')", equals: 2}
    oracle: *real
