app: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/rpc_server.py"]}
cases:
  - id: passed-asks-back
    what: A headless app's own request is answered from the plan.
    why: Agents ask for permission in mid-call.
    how:
      - {answer: permission, with: {allow: true}}
      - {rpc: add, with: {terms: [1, 2]}, equals: {sum: 3}}
    oracle: [{that: It told of its progress., expect: [{messages: , some: {like: {method: progress}}}]}]

  - id: failed-banner  # says: Server listening
    env: {BANNER: Server listening}
    what: Text on stdout that is no JSON-RPC is reported.
    why: It breaks real clients.
    how:
      - {answer: permission, with: {allow: true}}
      - {rpc: add, with: {terms: [1, 2]}, save: result}
    oracle: [{that: The sum is right., expect: [{expr: result.sum, equals: 3}]}]
