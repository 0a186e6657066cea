app: {electron: ../../samples/app}
cases:
  - id: failed-wrong-text  # says: look at the counter
    what: A claim that does not hold fails, and shows its hint.
    why: Red must explain itself.
    how:
      - click: add
    oracle:
      - that: The count is two.
        hint: look at the counter
        expect:
          - {text: count, equals: "2", within: 500ms}

  - id: failed-typo-in-pick  # says: cuont
    what: A misspelt field cannot satisfy a negative claim.
    why: It would pass for ever.
    how:
      - click: add
    oracle:
      - that: The count is not one.
        expect:
          - {state: window.model, pick: cuont, not: {equals: 1}, within: 500ms}

  - id: failed-none-of  # says: expected it not to contain "idle"
    what: Under `not`, a list means none of them.
    why: That is how people read it.
    how:
      - click: add
    oracle:
      - that: The status shows neither word.
        expect:
          - {text: status, not: {contains: [idle, broken]}, within: 500ms}

  - id: failed-does-not-stay  # says: did not stay so for 2s: expected "idle", got "finished"
    what: A state that holds at first, then changes, fails `stays`.
    why: A first look cannot show that something never happens.
    how:
      - click: later
    oracle:
      - that: The status stays idle.
        expect:
          - {text: status, equals: idle, stays: 2s}

  - id: failed-several-match  # says: remove
    what: A click that could mean two elements fails.
    why: Taking the first hides mistakes.
    how:
      - {click: remove, within: 500ms}
    oracle:
      - that: One row is left.
        expect:
          - {count: row, equals: 1}

  - id: failed-disabled  # says: it is not enabled
    what: A disabled button cannot be clicked.
    why: A person could not click it either.
    how:
      - {click: locked, within: 500ms}
    oracle:
      - that: Nothing changed.
        expect:
          - {text: status, equals: idle}

  - id: failed-dies-at-start  # says: cannot open the settings database
    env: {QUIRK: dies-at-start}
    what: An app that exits at once fails with its own last words.
    why: A time-out would hide the cause.
    how:
      - click: add
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}

  - id: failed-no-window  # says: window
    env: {QUIRK: no-window}
    timeout: 5s
    what: An app that shows no window fails in time.
    why: A run must never hang.
    how:
      - click: add
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}

  - id: todo-still-prose
    what: A case in sentences is not automated yet.
    why: Plans are written before tests.
    how:
      - Press Add.
    oracle:
      - The count is one.

  - id: skipped-with-a-reason
    skip: The counter is being redesigned.
    what: A skipped case does not run.
    why: It is never a pass.
    how:
      - click: add
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}

  - id: failed-a-step-at-rest  # says: finished
    what: A step with `at_rest` comes after the work that the step before it began.
    why: A recorded pause must be kept in a run.
    how:
      - click: later
      - {text: status, save: seen, at_rest: true}
    oracle:
      - that: The step saw the status from before.
        expect: [{expr: seen, equals: idle, within: 50ms}]
