app: {electron: ../../app}
cases:
  - id: a-case
    what: Adding raises the count.
    why: It is what the button is for.
    how:
      - use: log-in  # error: log-in
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}
