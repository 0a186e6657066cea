app: {electron: ../../samples/talker}
session: shared
strict: true
fixtures:
  main:
    ipc:
      handle:
        user: [{hold: start}, {result: Ada}, {error: signed out}]
        greet: {result: "${{ call.args[0].name }}", delay: 10ms}
        double: {python: "handlers.py:double"}
cases:
  - id: passed-replies
    what: A held call goes on to the app, and later ones get the plan's replies in turn.
    why: A plan needs the loading state, the answer and the error.
    how:
      - {fixture: main, pick: calls, like: [{channel: user, kind: invoke, answered: false, app: null}]}
      - {state: heard, process: main, equals: [], stays: 100ms}
      - release: start
      - {text: user, equals: the real user}
    oracle:
      - that: Each call gets its reply.
        expect:
          - {eval: "ask('user')", equals: Ada}
          - {eval: "ask('user')", equals: "Error invoking remote method 'user': Error: signed out"}
          - {eval: "ask('greet', {name: 'Bo'})", equals: Bo}
          - {eval: "ipc.sendSync('double', 21)", equals: 42}
          - {eval: "ask('double')", equals: not stubbed}
          - {state: heard, process: main, equals: [user]}

  - id: passed-every-way
    what: Each kind of message is seen, in both directions, and Electron's own are not.
    why: A message that is missed would pass for one that was never sent.
    how:
      - eval: "ask('echo', new Map([['at', new Date(0)]]))"
      - eval: "ask('broken')"
      - eval: "ask('own')"
      - eval: "ipc.send('note', 'hello')"
      - eval: "ipc.sendSync('sum', 1, 2)"
      - eval: "ipc.postMessage('port', {id: 1}, [new MessageChannel().port1])"
      - {fixture: main, pick: sent, length: 2}
      - {eval: "window.webContents.executeJavaScript('1').then(() => window.webContents.send('news', 1, [2]))", process: main}
    oracle:
      - that: The view has them all.
        expect:
          - fixture: main
            since: case
            like:
              calls:
                - {channel: echo, kind: invoke, result: {at: "1970-01-01T00:00:00.000Z"}, window: Talker}
                - {channel: broken, result: null, error: "TypeError: no disk", answered: true}
                - {channel: own, result: of this window}
                - {channel: note, kind: send, args: [hello]}
                - {channel: sum, kind: sendSync, args: [1, 2], result: 3}
                - {channel: port, kind: postMessage, args: [{id: 1}]}
              sent:
                - {channel: noted, kind: send, args: [hello], window: Talker}
                - {channel: ports, kind: postMessage, args: [1]}
                - {channel: news, args: [1, [2]]}

  - id: passed-whole-values
    what: No part of a value is left out of the view.
    why: A check that a password was never sent must find one wherever it is.
    how:
      - eval: |
          const error = Object.assign(new Error('no', {cause: {password: 'p'}}), {code: 7});
          const maps = [new Map([[{id: 1}, 'a'], [{id: 2}, 'b']]), new Map([[1, 'a'], ['1', 'b']])];
          window.webContents.send('odd', error, ...maps, new String('boxed'), Object.assign([1], {named: 2}), 2n ** 64n);
        process: main
    oracle:
      - that: The view has each part.
        expect:
          - fixture: main
            pick: "sent[-1].args"
            like:
              - {name: Error, message: "no", cause: {password: p}, code: 7}
              - [[{id: 1}, a], [{id: 2}, b]]
              - [[1, a], ["1", b]]
              - boxed
              - {"0": 1, named: 2}
              - "18446744073709551616"

  - id: passed-added-by-a-case
    fixtures: {main: {ipc: {handle: {note: {result: null}}}}}
    what: A case adds a reply, which keeps a message from the app.
    why: The app is already running.
    how: [{eval: "ipc.send('note', 'kept')"}, {eval: "ask('echo')"}]
    oracle:
      - that: The fixture saw it, and the app did not.
        expect:
          - {fixture: main, since: case, pick: "calls[0].args", equals: [kept]}
          - {state: heard, process: main, not: {contains: kept}}

  - id: failed-absent-from-a-summary  # says: of 100,006 characters was cut short
    what: Large and binary values are summarised, and a negative cannot rely on the summary.
    why: What was cut off may be what the plan is looking for.
    how:
      - {eval: "ask('echo', new Uint8Array(2048), Array(50000).fill(1), 'x'.repeat(100000) + 'needle').then((bytes) => bytes.length)", equals: 2048}
      - {fixture: main, pick: "calls[-1].args[:2]", equals: ["[Uint8Array of 2,048 bytes]", "[list of 50,000 items]"]}
      - {fixture: main, pick: "calls[-1].args[2]", contains: xxx}
    oracle: [{that: No needle was sent., within: 1s, expect: [{fixture: main, pick: "calls[-1].args[2]", not: {contains: needle}}]}]
