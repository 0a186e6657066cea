app: workbnch  # error: unknown app
session: shared
cases:
  - id: a-case
    what: A case of a shared session cannot change how the app starts.
    why: The app is already up.
    env: {A: 1}  # error: belongs to the plan
    fixtures: {api: {http: {}}}  # error: may only add
    how: []
    oracle: [{that: The count is one., expect: [{text: count, equals: 1}]}]
