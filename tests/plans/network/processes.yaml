app: {electron: ../../samples/offspring}
network: closed
vars:
  ways: [thread, utility, thread-of-a-utility, preload, fork, child, grandchild, thread-of-a-child]
  get: ${{ plan_dir }}/../../samples/offspring/get.js
fixtures:
  api: {http: {hosts: api.example.test, routes: {GET /now: {body: sunny}}}}
  # Plays the real server: the sample's own `lookup` finds any host here.
  real: {http: {routes: {GET /now: {body: real}}}}
flows:
  ask:
    params: [way, url, answer]
    steps: [{eval: "ask('${{ way }}', '${{ url }}')", process: main, equals: "${{ answer }}", within: 20s}]
cases:
  - id: passed-every-node-process-reaches-the-fixture
    what: Each has an Agent of its own, and most have a bare environment. So has a Python child.
    why: Agents run their tools and their model's client in such processes.
    how:
      - each: ${{ vars.ways + ['python'] }}
        do: [{use: ask, with: {way: "${{ item }}", url: "https://api.example.test/now?${{ item }}", answer: sunny}}]
      - each: [self, plain, grandchild]
        do: [{run: [node, "${{ vars.get }}", "https://api.example.test/now?run", "${{ item }}"], pick: stdout, equals: sunny}]
      - {use: ask, with: {way: confined, url: "", answer: ran}}
    oracle:
      - that: Each is listed once, and a thread counts as its process.
        expect:
          - network:
            process: all
            pick: "[?contains(url, '/now')].process"
            equals: [main, child, child, child, child, child, child, child, child, run, run, run]

  - id: failed-closed-to-a-grandchild  # says: refused a connection to real.test:
    <<: &closed
      what: A process that heeds no proxy variable asks for a host that no fixture has.
      why: It would reach the real server.
      oracle: [{that: The app copes., expect: [{visible: text}]}]
    how: [{use: ask, with: {way: grandchild, url: "http://real.test:${{ fixtures.real.port }}/now", answer: failed}}]
  - id: failed-closed-to-a-run-step  # says: it came from a `run` step (node), at
    <<: *closed
    how: [{run: [node, "${{ vars.get }}", "http://real.test:${{ fixtures.real.port }}/now"]}]

  - id: failed-by-a-command-that-is-not-node  # says: cannot look into `python3`
    what: A check for absence follows a command that might ignore the proxy.
    why: What cannot be seen is not absent.
    how: [{run: [node, -v]}, {run: [python3, -c, pass]}]
    oracle: [{that: Nothing is posted., within: 200ms, expect: [{network: , process: all, pick: "[?method == 'POST']", length: 0}]}]
