app: {electron: ../../samples/locked, window: {title: Locked}}
cases:
  - id: passed-hidden-window-pictured
    what: A window that is never shown can still be pictured and read.
    why: It draws no frames by itself.
    env: {HIDDEN: "1"}
    how:
      - screenshot: first
      - {text: {testid: out, visible: false}, save: before}
      - eval: document.querySelector('[data-testid=count]').click()
      - screenshot: second
      - {text: {testid: out, visible: false}, save: after}
    oracle:
      - that: The page goes on, and the window stays hidden.
        expect:
          - {expr: before != after, equals: true}
          - {windows: , pick: "[].visible", equals: [false]}
