apps:
  ann: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/diary_server.py"]}
  ben: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/diary_server.py"]}
cases:
  - id: failed-claim-names-no-app  # says: add `app: ann` or `app: ben`
    what: Two apps could answer the claim.
    why: It would be judged on the one that acted.
    how: [{rpc: write, with: {text: mine}}]
    oracle: &any [{that: Ben has it., expect: [{rpc: read, equals: mine}]}]

  - id: passed-only-one-is-left
    what: The other app is stopped.
    why: There is nothing to choose.
    how: [{stop: ben}, {rpc: write, with: {text: mine}}]
    oracle: *any

  - id: passed-each-claim-says-which
    what: The app is named by `verify`, by the claim or by the probe, and a file needs none.
    why: Any of those leaves no doubt.
    how: [{rpc: write, with: {text: mine}}, {write: a, with: x}, {verify: first, app: ann}]
    oracle:
      - {name: first, that: Ann has it., expect: [{rpc: read, equals: mine}]}
      - {that: Ann has it., app: ann, expect: [{rpc: read, equals: mine}]}
      - {that: Ann has it., expect: [{rpc: read, equals: mine, app: ann}, {file: a, equals: x}]}

  - id: failed-known-but-an-app-dies  # says: `known` does not excuse a crash
    known: Ben has lost it.
    what: An app dies in a case that is known to fail.
    why: That is not the failure which is known.
    how: &dies [{notify: exit, with: {code: 3}, app: ben}, {log: , contains: open, stays: 5s, app: ann}]
    oracle: *any

  - id: known-death-that-is-named
    known: {reason: Ben dies., says: exited with code 3}
    what: The plan names the crash.
    why: A known crash can be kept in a plan.
    how: *dies
    oracle: *any
