app: {web: ../../pages}
cases:
  - id: roles
    what: A role is misspelt.
    why: No element has it, so it is always hidden.
    how:
      - count: {role: image}  # error: did you mean `img`
        equals: 0
    oracle:
      - that: No button shows.
        expect:
          - hidden: {role: buton}  # error: unknown role `buton`; did you mean `button`
