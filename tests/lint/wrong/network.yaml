network: shut  # error: closed
ignore_hosts: [https://tracker.test]  # error: write `tracker.test`
fixtures:
  a: {http: {hosts: ["https://api.example.test"]}}  # error: write `api.example.test`
  b: {model: {hosts: api.example.test/v1}}  # error: write `api.example.test`
  c: {mcp: {hosts: ["api.example.test:8443"]}}  # error: no scheme, port or path
  d: {http: {hosts: [localhost]}}  # error: the fixture's `url`
  e: {http: {hosts: ["a b"]}}  # error: is no host
  f: {http: {hosts: [twice.test]}}
  g: {model: {hosts: [TWICE.test]}}  # error: `f` answers for twice.test already
  h: {http: {routes: {/a: {forward: {path: /b}}}}}  # error: needs a `proxy`
  i: {http: {proxy: "http://real.test", routes: {/a: {forward: {path: "b?c"}}}}}  # error: is no path
  j: {http: {routes: {/a: {body: x, replies: [{body: y}]}}}}  # error: do not go together
  k: {http: {routes: {/a: {replies: [{when: {equal: x}}]}}}}  # error: equals
cases:
  - id: a-case
    what: The app goes offline.
    why: It must cope.
    how:
      - offline: maybe  # error: true
    oracle:
      - that: Nothing is asked.
        expect:
          - {network: , equals: []}  # error: needs
          - {network: , process: all, pick: "[].process", equals: []}
