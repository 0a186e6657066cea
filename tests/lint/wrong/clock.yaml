apps:
  plain: {web: .}
  timed: {web: ., clock: 2031-03-01T09:00:00Z}
  local: {web: ., clock: 2031-03-01 09:00}  # error: is no date and time with an offset
cases:
  - id: no-clock
    what: w
    why: y
    how:
      - click: add
      - {advance: 1m, app: timed}
      - advance: 1m  # error: `advance` needs a clock to move; give the app one
    oracle: [{that: t, expect: [{visible: add}]}]
