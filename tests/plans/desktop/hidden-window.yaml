app: {electron: ../../samples/locked, window: {title: Locked}}
cases:
  - id: passed-hidden-window-pictured
    what: A window that is never shown is pictured as it is now.
    why: It draws no frames by itself.
    env: {HIDDEN: "1"}
    how:
      - screenshot: first
      - {pixels: out, save: before}
      - click: count
      - screenshot: second
      - {pixels: out, save: after}
      - screenshot: third
    oracle:
      - that: The picture follows the page, and the window stays hidden.
        expect:
          - {expr: before != after, equals: true}
          - {windows: , pick: "[].visible", equals: [false]}
