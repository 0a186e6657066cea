strict: true
vars: {times: 3}
flows:
  add:
    params: [times]
    steps:
      - each: ${{ range(times) }}
        do: [{write: marks.txt, with: x, append: true}]
cases:
  - id: passed-a-probe-uses-what-the-one-before-it-saved
    what: A name that a claim saves is there for its next probe.
    why: A claim often compares two places.
    how:
      - {use: add, with: {times: "${{ vars.times }}"}}
      - {write: copy.txt, with: xxx}
    oracle:
      - that: Both files have three marks.
        expect:
          - {file: marks.txt, save: stored}
          - {file: copy.txt, equals: "${{ stored }}"}

  - id: passed-a-comment-above-allows-a-warning
    what: A comment on the line above silences a warning, under `strict` too.
    why: A key may be rightly absent.
    how:
      - {write: settings.json, with: {user: ada}}
    oracle:
      - that: The file has no token.
        expect:
          # e2e: ignore[absent-key] The app must leave this key out.
          - {file: settings.json, pick: token, exists: false}
