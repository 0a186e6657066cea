app: {web: "${{ vars.report }}"}
vars: {report: ""}
cases:
  - id: passed-plays
    what: The film and the timeline follow each other, by pointer and by keyboard.
    why: A row says what was done, and the film what it looked like.
    how:
      - click: {testid: case, has_text: changes}
      - {state: "document.querySelector('figure:not([hidden]) [data-testid=frame]').naturalWidth", gt: 100}
      - click: {css: .event summary, has_text: the element ok}
      - {texts: {testid: filmed-window, visible: true}, equals: ["notes: Cases", "notes: Child"]}
      - click: {css: .event summary, has_text: show()}
      - {count: {testid: filmed-window, visible: true, has_text: Cases}, equals: 0}
      - click: {css: .event summary, has_text: "setTimeout(done, 200)"}
      - visible: {testid: withheld, visible: true}
      - {count: {testid: frame, visible: true}, equals: 0}
      - {press: Home, at: film-position}
      - visible: no-window
      - {press: ArrowRight, at: film-position}
      - {state: "document.querySelector('[data-testid=film-position]').valueAsNumber", gt: 0}
      - {select: film-speed, with: 4×}
      - {press: Space, at: film-position}
    oracle:
      - that: It plays to the end, where the last row is the current one and can be seen beside the film.
        expect:
          - {count: {css: ".event:last-of-type[aria-current]"}, equals: 1, within: 30s}
          - {text: play, equals: Play, within: 30s}
          - showing: {css: ".event[aria-current] summary"}
          - showing: {testid: frame, visible: true}
          - {count: {css: .event, has_text: film/}, equals: 0}
