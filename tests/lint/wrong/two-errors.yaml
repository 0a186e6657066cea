app: {electron: ../../app}
cases:
  - id: a-case
    what: Adding raises the count.
    why: It is what the button is for.
    how:
      - hovr: add  # error: hover
    oracle:
      - that: The count is one.
        expect:
          - {txet: count, equals: "1"}  # error: text
