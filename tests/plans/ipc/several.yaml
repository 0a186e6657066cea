apps:
  alice: {electron: ../../samples/talker}
  bob: {electron: ../../samples/talker}
fixtures:
  both: {ipc: {}}
  bobs: {ipc: {app: bob, handle: {user: {result: Bob}}}}
cases:
  - id: failed-hidden-in-a-summary  # says: only "[list of 50,000 items]" is known
    what: Each entry names its app, a fixture can be tied to one, and both outlast a restart.
    why: Two copies of an app use the same channels.
    how:
      - {text: user, equals: the real user}
      - {restart: quit, app: bob}
      - {text: user, app: bob, equals: Bob}
      - {fixture: both, pick: "calls[?channel=='user'].[app, result]", equals: [[alice, the real user], [bob, Bob], [bob, Bob]]}
      - {fixture: bobs, pick: "calls[].[app, channel]", equals: [[bob, user], [bob, leaving], [bob, user]]}
      - eval: "ipc.send('rows', {rows: Array(50000).fill(1)})"
      - {fixture: both, pick: calls, contains: {channel: rows}}
      - {fixture: both, pick: calls, not: {contains: {channel: other, args: [{rows: [2]}]}}}
    oracle:
      - that: Those rows were not sent.
        within: 1s
        expect: [{fixture: both, pick: calls, not: {contains: {channel: rows, args: [{rows: [1]}]}}}]
