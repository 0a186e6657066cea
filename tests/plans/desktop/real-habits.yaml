app: {electron: ../../samples/locked}
prepare:
  - {write: a.txt, with: one}
  - {write: notes/b.txt, with: two}
cases:
  - id: passed-locked-page
    what: A page that locks itself down, and whose links go to the browser, takes every kind of step.
    why: Playwright needs `eval`, and waits for a navigation that was prevented.
    fixtures:
      tools: {mcp: {tools: {ping: pong}}}
      site: {http: {routes: {/ping: {body: pong}, /inside: {body: "<p data-testid=out>arrived</p>", headers: {content-type: text/html}, delay: 400ms}}}}
    how:
      - click: away
      - click: count
      - {text: out, equals: 1}
      - click: away
      - {type: name, with: Ada}
      - check: agree
      - {state: "const field = document.querySelector('input'); await 0; field.value", equals: Ada}
      - {state: "document.querySelector('input').value", equals: Ada}
      - always: [{state: document.title, equals: Locked}]
        do: [{click: evaluate}]
      - {text: out, equals: "Error: eval is off"}
      - eval: "new Promise((shown) => { new Notification('Allowed').onshow = () => shown(); })"
      - {eval: "electron.session.defaultSession.setPermissionRequestHandler((_, __, reply) => reply(false))", process: main}
      - eval: "new Notification('Refused'); Notification.requestPermission()"
        equals: denied
      - {native: , pick: "notifications[].title", equals: [Allowed]}
      - {state: "fetch('${{ fixtures.site.url }}/ping').then((reply) => reply.text())", equals: pong}
      - eval: |
          fetch('${{ fixtures.tools.url }}', {
            method: 'POST',
            headers: {'content-type': 'application/json', accept: 'application/json, text/event-stream'},
            body: JSON.stringify({jsonrpc: '2.0', id: 1, method: 'initialize', params: {
              protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'desk', version: '1'}}}),
          }).then((reply) => reply.text())
        contains: serverInfo
      - eval: "document.getElementById('inside').href = '${{ fixtures.site.url }}/inside'"
      - click: inside
      - {eval: location.pathname, equals: /inside}
    oracle:
      - that: Both clicks on the link went to the browser.
        expect: [{native: , pick: opened, equals: ["https://example.test/help", "https://example.test/help"]}]

  - id: passed-file-pickers
    what: The page's pickers take answers, and give handles that can read and write.
    why: They would open the system's dialog.
    how:
      - {answer: open, with: [a.txt, notes/b.txt]}
      - click: open
      - {text: out, equals: one two}
      - {answer: open, with: notes}
      - click: folder
      - {text: out, equals: new.txt}
      - {answer: save, with: out/saved.txt}
      - click: save
      - {text: out, equals: saved.txt}
      - {answer: open, with: null}
      - click: open
      - {text: out, contains: AbortError}
    oracle:
      - that: The files are written, and the dialogs are listed.
        expect:
          - {file: notes/new.txt, equals: written}
          - {file: out/saved.txt, equals: written}
          - {native: , pick: "dialogs[].[kind, default_path]", equals: [[open, null], [open, null], [save, draft.txt], [open, null]]}
          - {console: , pick: "[].text", not: {some: {contains: e2e}}}

  - id: failed-picker-unanswered  # says: nobody answers the save dialog
    what: A picker that nobody answers fails the case.
    why: The page would wait for ever.
    how: [{click: save}]
    oracle: [{that: It is saved., expect: [{text: out, equals: draft.txt}]}]

  - id: failed-picker-given-a-file  # says: the open dialog takes a folder
    what: A folder picker is answered with a file.
    why: No person could choose so.
    how: [{answer: open, with: a.txt}, {click: folder}]
    oracle: [{that: It is written., expect: [{text: out, equals: new.txt}]}]

  - id: passed-machine-left-alone
    what: What would change the machine is listed, and what the system would remember outlasts a restart.
    why: A test must not fill the trash, print, or take over a kind of link.
    how:
      - eval: |
          const { app, autoUpdater, safeStorage, shell, webContents } = electron;
          await shell.trashItem('${{ workspace }}/notes');
          app.setLoginItemSettings({openAtLogin: true, args: ['--hidden']});
          app.setAsDefaultProtocolClient('desk');
          app.addRecentDocument('/a.txt');
          app.clearRecentDocuments();
          autoUpdater.setFeedURL({url: 'https://example.test/feed'});
          autoUpdater.checkForUpdates();
          await require('node:events').once(autoUpdater, 'update-not-available');
          await new Promise((done) => webContents.getAllWebContents()[0].print({silent: true, deviceName: 'Hall'}, done));
          safeStorage.encryptString('blue').toString('hex')
        process: main
        save: sealed
      - eval: "trash('${{ workspace }}/a.txt')"
      - click: print
      - native:
        pick: "[dialogs, opened, notifications, menus, downloads, launcher][]"
        equals: []
      - native:
        like:
          trashed: ["${{ workspace }}/notes", "${{ workspace }}/a.txt"]
          printed: [{title: Locked, silent: true, printer: Hall}, {url: "app://desk/index.html", silent: false}]
          login_items: [{open_at_login: true, args: [--hidden]}]
          protocols: [{action: register, scheme: desk}]
          recent_documents: [{action: add, path: /a.txt}, {action: clear}]
          updates: [{action: check, url: "https://example.test/feed"}]
      - restart: quit
    oracle:
      - that: The files are gone, and the rest is remembered.
        expect:
          - {file: a.txt, exists: false}
          - {file: notes/b.txt, exists: false}
          - {state: "['desk', 'other'].map((it) => electron.app.isDefaultProtocolClient(it))", process: main, equals: [true, false]}
          - {state: "electron.safeStorage.decryptString(Buffer.from('${{ sealed }}', 'hex'))", process: main, equals: blue}
          - state: "['downloads', 'documents'].map((name) => require('node:fs').realpathSync(electron.app.getPath(name)))"
            process: main
            equals: ["${{ home }}/Downloads", "${{ home }}/Documents"]
