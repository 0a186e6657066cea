app: {electron: ../../samples/app}
flows:
  add:
    params: [times]
    steps:
      - each: "${{ range(times) | list }}"
        do:
          - click: add
cases:
  - id: passed-before-and-after
    what: Adding twice raises the count by two.
    why: A claim often compares with a value saved earlier.
    how:
      - state: window.model
        save: before
      - use: add
        with: {times: 2}
    oracle:
      - that: The count grew by two, in the model and on screen.
        expect:
          - state: window.model.count
            equals: ${{ before.count + 2 }}
          - text: count
            equals: 2

  - id: passed-claims-in-their-place
    What: A claim is judged where `verify` stands.
    Why: Some claims are true only for a while.
    How:
      - verify: idle
      - click: later
    Oracle:
      - name: idle
        that: Nothing has happened yet.
        expect:
          - {text: status, equals: idle}
      - that: The job finishes by itself.
        expect:
          - {text: status, equals: finished}

  - id: passed-text-is-literal
    what: A button whose name has brackets is found by that name.
    why: Read as a pattern, the name would match its neighbour.
    how:
      - click: {role: button, name: Save (2)}
    oracle:
      - that: The right button was pressed.
        expect:
          - {text: status, equals: saved two}

  - id: passed-scalars-as-typed
    what: Values that YAML 1.1 would change reach the app as typed.
    why: A postcode is no octal number, and Norway is not false.
    how:
      - {fill: note, with: 0123}
      - {state: "byId('note').value === '0123'", equals: true}
      - {fill: note, with: no}
      - {state: "byId('note').value === 'no'", equals: true}
      - fill: note
        with: 1:10
      - {state: "byId('note').value === '1:10'", equals: true}
      - {fill: note, with: 1.10}
    oracle:
      - that: The last zero is still there.
        expect:
          - {state: "byId('note').value === '1.10'", equals: true}

  - id: passed-target-in-a-row
    what: A row's own button removes that row.
    why: Lists repeat their test ids.
    how:
      - click: {testid: remove, in: {testid: row, has_text: Alpha}}
    oracle:
      - that: Only the other row is left.
        expect:
          - {count: row, equals: 1}
          - {attributes: row, like: {data-id: b}}

  - id: passed-own-home
    what: The app sees the sandbox's home, and no stray variable.
    why: A test must not touch the user's own settings.
    how:
      - {fill: note, with: CASES_STRAY}
      - click: env
      - {text: status, equals: unset}
      - {fill: note, with: HOME}
      - click: env
    oracle:
      - that: Home is the sandbox's.
        expect:
          - {text: status, equals: "${{ home }}"}

  - id: passed-a-step-at-rest
    what: A step with `at_rest` comes after the work that the step before it began.
    why: A recorded pause must be kept in a run.
    how:
      - click: later
      - {text: status, save: seen, at_rest: true}
    oracle:
      - that: The step saw the result.
        expect: [{expr: seen, equals: finished}]
