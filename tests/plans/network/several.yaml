apps:
  alice: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/fetcher.py"]}
  bob: {stdio: [python3, "${{ plan_dir }}/../../samples/tools/fetcher.py"]}
session: shared
network: closed
fixtures:
  api: {http: {hosts: api.example.test, routes: {"GET /{name}": {body: sunny}}}}
flows:
  ask:
    params: [who, answer]
    steps: [{rpc: fetch, app: "${{ who }}", with: {url: "https://api.example.test/${{ who }}"}, equals: "${{ answer }}"}]
cases:
  - id: passed-one-app-offline
    what: One of two apps goes offline, and each has its own list of requests.
    why: Syncing is tested with one user away.
    how:
      - {offline: true, app: bob}
      - {use: ask, with: {who: alice, answer: sunny}}
      - {use: ask, with: {who: bob, answer: failed}}
    oracle:
      - that: Only Alice's request is answered.
        expect:
          - {network: , process: all, app: alice, pick: "[].status", equals: [200]}
          - {network: , process: all, app: bob, pick: "[].failure", equals: [the network is offline]}

  - id: passed-still-offline-in-the-next-case
    what: The state carries over, until all apps are given the network back.
    why: A shared session goes on where it was.
    how:
      - {use: ask, with: {who: bob, answer: failed}}
      - offline: false
      - {use: ask, with: {who: bob, answer: sunny}}
    oracle: [{that: Each reached the fixture once., expect: [{fixture: api, pick: "requests[].path", equals: [/alice, /bob]}]}]

  - id: failed-names-the-app  # says: app `bob`: the network is closed
    what: A refusal names the app that asked.
    why: They may be the same program.
    how: [{rpc: fetch, app: bob, with: {url: "https://tracker.test/"}, save: got}]
    oracle: [{that: It copes., expect: [{expr: got, equals: failed}]}]
