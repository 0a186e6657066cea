app: adder
session: shared
cases:
  - id: passed-asks-back
    what: The app's own request is answered.
    why: Agents ask for leave.
    how:
      - {answer: permission, with: {allow: true}}
      - {rpc: add, with: [1, 2], equals: 3}
    oracle: [{that: It was told., expect: [{messages: , pick: "[?method=='told'].params", equals: [{allow: true}]}]}]

  - id: passed-same-session
    what: The next case finds the same app.
    why: The session is shared.
    how:
      - notify: ping
      - {rpc: divide, fails: true, pick: code, equals: -32601}
    oracle: [{that: All that it sent is listed., expect: [{messages: , golden: expected/messages.json}]}]
