app: {electron: ../../samples/app}
cases:
  - id: passed-awkward-apps
    matrix: {quirk: [splash, blank-window, never-quits, grandchild]}
    env: {QUIRK: "${{ quirk }}"}
    what: An app with awkward habits is still driven, and still stopped.
    why: Each habit hangs or misleads another tool.
    how: [{click: add}]
    oracle: [{that: The count is one., expect: [{text: count, equals: "1"}]}]

  - id: passed-restart
    matrix: {way: [quit, kill]}
    what: A note survives a restart.
    why: User data must be the same, and the process must not.
    how:
      - click: add
      - {fill: note, with: keep me}
      - click: save
      - {text: status, equals: saved}
      - restart: ${{ way }}
    oracle:
      - that: The note is back, in a new process.
        expect:
          - {value: note, equals: keep me}
          - {text: count, equals: "0"}
          - {file: "${{ user_data }}/note.txt", equals: keep me}

  - id: failed-crash  # says: the app was killed by SIGKILL
    what: A crash fails the case, though its claim is only an absence.
    why: A dead app shows no error either.
    how: [{click: crash}]
    oracle: [{that: No error shows., expect: [{hidden: error, stays: 1s}]}]

  - id: failed-frozen  # says: frozen
    what: A frozen main process fails within the step's limit.
    why: A run must never hang.
    how:
      - click: freeze
      - {click: save, within: 2s}
    oracle: [{that: The note is saved., expect: [{text: status, equals: saved, within: 2s}]}]

  - id: failed-one-frame-error  # says: did not hold at every moment: error is visible
    what: An error that shows for one frame is seen.
    why: Polling misses it, and people do not.
    how:
      - always: [{hidden: error}]
        do:
          - click: flash
          - {text: status, equals: flashed}
    oracle: [{that: No error is left., expect: [{hidden: error}]}]

  - id: passed-one-frame-seen
    what: A state that lasts one frame can be demanded.
    why: Spinners are brief.
    how:
      - sometime: [{visible: error}]
        do:
          - click: flash
          - {text: status, equals: flashed}
    oracle: [{that: It is gone again., expect: [{hidden: error}]}]
