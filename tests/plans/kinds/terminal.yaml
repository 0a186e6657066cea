strict: true
app: {terminal: [python3, "${{ plan_dir }}/../../samples/tools/terminal_app.py"], size: [40, 8]}
states:
  noted: {steps: [{type: , with: "note kept\n"}, {screen: , contains: noted}]}
flows:
  order:
    params: [line]
    steps:
      - {type: , with: "${{ line }}"}
      - press: Enter

cases:
  - id: passed-keys
    what: Keys and a paste are sent, before and after the program changes its modes.
    why: A program reads bytes, and tells keys apart by how they arrive.
    how:
      - {use: order, with: {line: keys}}
      - {screen: , contains: plain}
      - {type: , with: a好}
      - press: up
      - press: Control+C
      - press: Shift+Tab
      - press: Alt+Enter
      - press: Control+Right
      - press: F5
      - {paste: , with: "x\ny"}
      - press: m
      - {screen: , contains: modes}
      - press: ArrowUp
      - {paste: , with: "x\ny"}
      - press: q
    oracle:
      - that: Each came as an xterm sends it, in a read of its own.
        expect:
          - {file: keys.json, as: json, equals: [a, 好, "\e[A", "\x03", "\e[Z", "\e\r", "\e[1;5C", "\e[15~", "x\ry", m, "\eOA", "\e[200~x\ry\e[201~"]}

  - id: passed-questions-and-size
    what: The program asks where its cursor is, and is resized.
    why: Many programs hang until they get an answer.
    how:
      - {use: order, with: {line: ask}}
      - {screen: , contains: ["at [3;7R", "is [?62;22c"]}
      - resize: [50, 10]
      - screenshot: resized
    oracle:
      - that: It hears of the new size.
        expect:
          - {screen: , contains: 50 by 10}

  - id: passed-restarts-from-a-state
    from: noted
    what: The program starts from a saved state, is hung up on, and starts again.
    why: Closing the terminal is how most programs end.
    how:
      - {screen: , contains: ready kept}
      - {use: order, with: {line: note again}}
      - {screen: , contains: noted}
      - stop:
      - start:
    oracle:
      - that: The screen is new, and the log has the old one.
        expect:
          - {screen: , equals: ready again}
          - {log: , contains: [ready kept, ready again]}

  - id: passed-flash-is-seen
    what: A word is drawn and erased in one write.
    why: No poll could see it.
    how:
      - {sometime: {screen: , contains: FLASH}, do: [{use: order, with: {line: flash}}, {screen: , contains: calm}]}
    oracle:
      - that: It is gone.
        expect:
          - {screen: , not: {contains: FLASH}}

  - id: passed-redraw-is-no-gap
    what: The whole screen is cleared and drawn again, in synchronised updates.
    why: A half-drawn screen is never shown.
    how:
      - {always: {screen: , contains: ready}, do: [{use: order, with: {line: redraw}}, {screen: , contains: round 4}]}
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-flash  # says: at every moment
    what: A forbidden word is drawn and erased in one write.
    why: A watch must not miss it.
    how:
      - {always: {screen: , not: {contains: FLASH}}, do: [{use: order, with: {line: flash}}, {screen: , contains: calm}]}
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-never-shown  # says: at any moment
    what: A word never comes.
    why: A watch must be able to fail.
    how:
      - {sometime: {screen: , contains: FLASH}, do: [{use: order, with: {line: ask}}]}
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: passed-interrupted
    allow_errors: [killed by SIGINT]
    what: Control+C is pressed at a prompt.
    why: It is a signal only in a real terminal.
    how:
      - press: Control+C
    oracle:
      - that: Python tells of the signal.
        expect:
          - {screen: , contains: KeyboardInterrupt}

  - id: failed-exits-early  # says: │ no settings
    env: {DIE: no settings}
    what: The program dies at its start.
    why: Its last words are the cause.
    how:
      - {screen: , contains: ready}
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-ended  # says: the app exited with code 0
    what: The program ends while a step waits.
    why: That is why the text never comes.
    how:
      - {use: order, with: {line: exit}}
      - {screen: , contains: never, within: 300ms}
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-no-such-chord  # says: no code of its own for Shift+Enter
    what: A chord is pressed that a terminal cannot send.
    why: Sending Enter instead would test something else.
    how:
      - press: Shift+Enter
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-size-in-pixels  # says: in columns and rows
    what: The size is given in pixels.
    why: It is an easy mistake.
    how:
      - resize: [800, 600]
    oracle:
      - that: It is ready.
        expect:
          - {screen: , contains: ready}

  - id: failed-scrolled-off  # says: it is otherwise with the rows that have scrolled off
    <<: &scrolled
      what: A line leaves the screen at the top.
      why: A person can scroll back to it, until the screen is cleared.
      oracle: [{that: The line is not there., within: 300ms, expect: [{screen: , not: {contains: line 3}}]}]
    how: [{use: order, with: {line: flood}}, {screen: , contains: line 19}]

  - id: passed-cleared
    <<: *scrolled
    how: [{use: order, with: {line: flood}}, {use: order, with: {line: clear}}, {screen: , contains: cleared}]

  - id: failed-blank  # says: the screen is blank
    <<: *scrolled
    why: Nothing is found on a blank screen.
    how:
      - {use: order, with: {line: blank}}
      - {screen: , equals: ""}  # e2e: ignore[no-answer] It waits for just that.
