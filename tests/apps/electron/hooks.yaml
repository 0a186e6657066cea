app: {electron: ../../samples/hooked}
strict: true
cases:
  - id: passed-menus-dialogs-and-the-rest
    what: Each stand-in is used from an ES module, in a page that has replaced `eval` for good.
    why: None of them may need a private part that has gone.
    how:
      - menu: [File, New]
      - {text: {role: status}, equals: New}
      - eval: inMain('own-bar')
      - menu: [File, Own]
      - {text: said, equals: Own}
      - eval: inMain('same-bar-again')
      - menu: [File, New]
      - {text: said, equals: New}
      - eval: inMain('popup')
      - menu: [Rename]
      - {text: said, equals: Rename}
      - eval: inMain('tray')
      - tray: [Open]
      - {text: said, equals: Open}
      - {answer: message, with: null}
      - {eval: inMain('ask'), equals: 1}
      - eval: Promise.all([inMain('print'), inMain('link'), inMain('copy', 'copied')])
      - click: {role: button, name: Who}
    oracle:
      - that: The app was answered, and what it asked for is noted.
        expect:
          - {visible: {role: button, name: the real user}}
          - {clipboard: , equals: copied}
          - {native: , like: {dialogs: [{message: Sure?, buttons: ["Yes", "No"]}], opened: ["https://example.test/help"]}}
          - {native: , pick: printed, like: [{title: Hooked, silent: true}]}

  - id: passed-ipc
    fixtures: {main: {ipc: {handle: {user: {result: Ada}}}}}
    what: Stubs answer, and calls that the app cannot answer are heard too.
    why: A tap that sits only in the app's handlers would miss those.
    how:
      - {eval: "inMain('user')", equals: Ada}
      - {eval: "inMain('nobody', 1)", contains: No handler registered for 'nobody'}
      - eval: void inMain('a-function')
      - {eval: "electron.webContents.getAllWebContents()[0].send('say', () => {})", process: main}
      - menu: [File, New]
    oracle:
      - that: Each call is listed with what became of it, and so is the one message that could be sent.
        expect:
          - fixture: main
            pick: "calls[].[channel, result, error]"
            equals:
              - [user, Ada, null]
              - [nobody, null, "Error: No handler registered for 'nobody'"]
              - [a-function, null, "Error: An object could not be cloned."]
          - {fixture: main, pick: "sent[].args", equals: [[New]]}

  - id: failed-no-call  # says: expected 0 items, got 1
    fixtures: {main: {ipc: {}}}
    what: A claim says that no call was made, after one was.
    why: A tap that hears nothing must not vouch for silence.
    how: [{eval: inMain('user')}]
    oracle: [{that: No call was made., within: 300ms, expect: [{fixture: main, pick: calls, equals: []}]}]
