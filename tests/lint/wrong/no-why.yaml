app: {electron: ../../app}
cases:
  - id: a-case  # error: why
    what: Adding raises the count.
    how: [Press Add.]
    oracle: [The count is one.]
