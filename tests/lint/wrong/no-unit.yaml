app: {electron: ../../app}
cases:
  - id: a-case
    what: Adding raises the count.
    why: It is what the button is for.
    how:
      - {click: add, within: 500}  # error: 500
    oracle:
      - that: The count is one.
        expect:
          - {text: count, equals: "1"}
