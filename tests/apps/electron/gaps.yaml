app: {electron: ../../samples/hooked, env: {NODE_OPTIONS: "--require ${{ plan_dir }}/lacking.cjs"}}
network: closed
cases:
  - id: passed-a-tray-is-used-without-its-binding
    env: {LACKS: the tray binding}
    what: A tray's menu and other features are used.
    why: The private name only keeps the icon off the desktop.
    how: [{eval: inMain('tray')}, {tray: [Open]}, {answer: alert}, {click: alert}]
    oracle: [{that: It holds., expect: [{text: said, equals: Open}]}]
  - id: blocked-no-tray  # says: electron_browser_tray.Tray
    env: {LACKS: the tray binding}
    startup: true
    what: A claim says that there is no icon.
    why: One that the app never uses would not be seen.
    how: []
    oracle: [{that: It holds., expect: [{trays: , equals: []}]}]
  - id: passed-online
    env: {LACKS: the net binding}
    startup: true
    what: The case never goes offline.
    why: Only `offline` needs that name.
    how: []
    oracle: [{that: It holds., expect: [{state: inMain('user'), equals: the real user}]}]
  - id: blocked-offline  # says: electron_common_net.isOnline
    env: {LACKS: the net binding}
    what: The case goes offline.
    why: "`net.online` would not follow."
    how: [{offline: true}]
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: passed-no-alert
    env: {LACKS: the dialog event}
    startup: true
    what: The page opens no dialog.
    why: Only `alert` and `confirm` need that name.
    how: []
    oracle: [{that: It holds., expect: [{native: , pick: dialogs, equals: []}]}]
  - id: blocked-an-alert  # says: -run-dialog
    env: {LACKS: the dialog event}
    what: The page opens an alert.
    why: A real box may be open too.
    how: [{answer: alert}, {click: alert}]
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: passed-a-link-without-dialogs
    env: {LACKS: replaceable dialogs}
    what: A claim finds a link.
    why: What was heard did happen.
    how: [{eval: inMain('link')}]
    oracle: [{that: It holds., expect: [{native: , pick: opened, contains: 'https://example.test/help'}]}]
  - id: blocked-no-dialog  # says: a call of `dialog.showSaveDialog` was not heard
    env: {LACKS: replaceable dialogs}
    startup: true
    what: A claim says that no dialog opened.
    why: The hook did not hear its own call.
    how: []
    oracle: [{that: It holds., expect: [{native: , pick: dialogs, equals: []}]}]
  - id: blocked-an-answer  # says: the hook for dialogs
    env: {LACKS: replaceable dialogs}
    what: A dialog is answered.
    why: A real one would open.
    how: [{answer: save, with: a.txt}]
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: blocked-no-message  # says: a test of `send` was not heard
    env: {LACKS: heard messages}
    fixtures: {main: {ipc: {}}}
    what: A claim says that no message was sent, after one was.
    why: The tap did not hear its own.
    how: [{eval: send('note')}]
    oracle: [{that: It holds., expect: [{fixture: main, pick: calls, equals: []}]}]
  - id: blocked-a-stub  # says: the hook for ipc
    env: {LACKS: heard messages}
    fixtures: {main: {ipc: {handle: {note: {result: 1}}}}}
    startup: true
    what: A channel is stubbed.
    why: The app's own listener would get the message.
    how: []
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: blocked-unheard-errors  # says: the hook for errors
    env: {LACKS: heard errors}
    startup: true
    what: The app takes the hook's place.
    why: Each case that passes says that nothing was thrown.
    how: []
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: blocked-unheard-sockets  # says: a test of `net.connect` was not heard
    env: {LACKS: heard sockets}
    startup: true
    what: The network is closed, and Node's sockets are out of sight.
    why: A request would get out unnoticed.
    how: []
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: blocked-no-proxy  # says: by way of `DIRECT`
    env: {LACKS: a proxy}
    startup: true
    what: The network is closed, and the pages go round the proxy.
    why: A request would get out unnoticed.
    how: []
    oracle: [{that: It holds., expect: [{visible: said}]}]
  - id: blocked-too-old  # says: needs Electron 30 or later, and this is 29.4.6
    env: {LACKS: a recent version}
    startup: true
    what: Electron is older than the hooks.
    why: They were never checked against it.
    how: []
    oracle: [{that: It holds., expect: [{visible: said}]}]
