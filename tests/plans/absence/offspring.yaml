app: {electron: ../../samples/offspring}
fixtures:
  real: {http: {routes: {GET /now: {body: real}}}}
flows:
  ask:
    params: [way]
    steps: [{eval: "ask('${{ way }}', '${{ fixtures.real.url }}/now')", process: main, equals: real, within: 20s}]
cases:
  - id: failed-requests-of-other-processes  # says: length: expected 0, got 8
    what: Threads and children send what the claim denies, in a session with no proxy.
    why: Absence is judged on all that the app does.
    how:
      - each: [thread, utility, net-of-a-utility, preload, fork, child, grandchild, thread-of-a-child]
        do: [{use: ask, with: {way: "${{ item }}"}}]
      - {network: , pick: "[?method == 'POST']", length: 0}
    oracle: [{that: Nothing is asked., within: 200ms, expect: [{network: , pick: "[?ends_with(url, '/now') && status == `200`]", length: 0}]}]
  - id: failed-by-a-program-that-is-not-node  # says: cannot look into `python3`
    what: The app starts a program whose requests cannot be seen.
    why: What cannot be seen is not absent.
    how:
      - {use: ask, with: {way: python}}
    oracle: [{that: Nothing is asked., within: 200ms, expect: [{network: , pick: "[?ends_with(url, '/now')]", length: 0}]}]
  - id: passed-a-program-that-the-plan-vouches-for
    what: The same program runs, and the plan says why it need not be seen.
    why: Apps run git and the like.
    how: [{use: ask, with: {way: python}}]
    oracle:
      - that: Nothing is posted.
        expect:
          - {network: , pick: "[?method == 'POST']", length: 0}  # e2e: ignore[partial-text] it only reads
          - {network: , process: page, pick: "[?method == 'POST']", length: 0}
