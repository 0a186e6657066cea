network: closed
ignore_hosts: ["*.tracker.test", NEWS.test]
vars:
  fetcher: ${{ plan_dir }}/../../samples/tools/fetcher.py
fixtures:
  api: {http: {hosts: api.tracker.test, routes: {GET /now: {body: sunny}}}}
cases:
  - id: passed-ignored-hosts
    what: Ignored hosts are refused and listed, unless a fixture has them.
    why: Pictures and telemetry need no fixture.
    how:
      - run: [python3, "${{ vars.fetcher }}", "https://a.tracker.test/", "http://news.test/a.png", "https://api.tracker.test/now"]
        pick: stdout
        equals: failed failed sunny
    oracle:
      - that: Both refusals are listed.
        expect: [{network: , process: all, pick: "[?failure].failure", equals: ["the host is in `ignore_hosts`", "the host is in `ignore_hosts`"]}]
  - id: failed-another-host  # says: add it to `ignore_hosts`
    what: A host that is not listed still fails the case.
    why: A star does not cover the name itself.
    how: [{run: [python3, "${{ vars.fetcher }}", "https://tracker.test/"], save: done}]
    oracle: [{that: It copes., expect: [{expr: done.stdout, equals: failed}]}]
