app: {electron: ../../app}
cases:
  - id: a-case
    what: Adding raises the count.
    why: It is what the button is for.
    how:
      - click: add
    oracle:
      - that: The count is one.
        expect:
          - text: count  # error: text
