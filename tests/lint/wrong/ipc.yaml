apps:
  desk: {electron: .}
  site: {web: .}
fixtures:
  misspelt: {ipc: {app: dsek}}  # error: did you mean `desk`?
  of-a-page: {ipc: {app: site}}  # error: needs an electron app
  torn: {ipc: {handle: {user: {result: Ada, error: gone}}}}  # error: `result` and `error` do not go together
cases:
  - id: one
    what: w
    why: y
    how: [{click: add}]
    oracle: [{that: t, expect: [{visible: add}]}]
