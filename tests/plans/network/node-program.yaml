app: {terminal: [node, -e, "require(process.argv[1]).get('https://api.example.test/now').then(console.log); process.stdin.resume()", "${{ plan_dir }}/../../samples/offspring/get.js"]}
network: closed
fixtures:
  api: {http: {hosts: api.example.test, routes: {GET /now: {body: sunny}}}}
cases:
  - id: passed-an-app-that-is-node
    what: A terminal app with an Agent of its own reaches a fixture by its host.
    why: Many agent CLIs are Node programs.
    how: [{screen: , contains: sunny}]
    oracle: [{that: Nothing is posted., expect: [{network: , process: all, pick: "[?method == 'POST']", length: 0}]}]
