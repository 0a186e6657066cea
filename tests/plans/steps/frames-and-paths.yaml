app: {web: ../../samples/pages}
session: shared
cases:
  - id: passed-scripts-in-a-frame
    what: It is done.
    why: It matters.
    how:
      - {eval: window.level = 1, frame: frame}
      - {eval: "await null; level += 1; return level", frame: frame, equals: 2}
    oracle:
      - that: It holds.
        expect:
          - {state: level, frame: frame, equals: 2, stays: 50ms}
          - {state: typeof level, equals: undefined}
  - id: passed-a-drag-along-a-path-with-a-key-held
    what: It is done.
    why: It matters.
    how:
      - eval: |
          window.seen = new Set();
          onkeydown = (e) => { window.held = e.code; };
          onkeyup = () => { window.held = null; };
          onmousemove = (e) => e.buttons && seen.add(`${held} ${e.clientX - from.x},${e.clientY - from.y}`);
          onmousedown = (e) => { window.from = { x: e.clientX, y: e.clientY }; };
          0
      - {drag: pad, through: [[40, 0], [40, 10], [0, 10]], modifiers: space}
    oracle:
      - that: It holds.
        expect:
          - {state: "[...seen]", contains: ["Space 40,0", "Space 40,10"]}
          - {state: "[...seen].at(-1)", equals: "Space 0,10"}
  - id: passed-one-of-two-equal-windows
    what: It is done.
    why: It matters.
    how:
      - {eval: "for (const name of ['a', 'b']) open('other.html', name); 0"}
    oracle:
      - that: It holds.
        expect:
          - {state: name, window: {url: {matches: other}, nth: 0}, equals: a}
          - {state: name, window: {url: {matches: other}, nth: -1}, equals: b}
  - id: known-there-is-no-third  # says: no window has the url /other/ and nth 2
    what: It is done.
    why: It matters.
    known: {reason: Only two are open., claim: third}
    how: []
    oracle:
      - {name: third, that: It holds., expect: [{state: name, window: {url: {matches: other}, nth: 2}, equals: b, within: 100ms}]}
  - id: failed-no-frame  # says: is no `<iframe>`
    what: It is done.
    why: It matters.
    how:
      - {eval: "1", frame: pad}
    oracle:
      - that: It holds.
        expect:
          - {expr: "1", equals: 1}
