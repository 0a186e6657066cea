app: {electron: ../../app}
cases:
  - id: a-case
    what: Adding raises the count.
    why: It is what the button is for.
    how:
      - verify: ready  # error: ready
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}
