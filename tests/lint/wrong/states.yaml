app: {stdio: [cat], start: false}  # error: for one of a plan's `apps`
states:
  signed-in:
    steps:
      - click: add  # error: needs an electron or web app
      - verify: it  # error: a state has no claims
      - {rpc: hello, save: token}
  hen: {from: egg, steps: [{rpc: lay}]}
  egg:
    from: hen  # error: hen → egg → hen
    steps: [{rpc: hatch}]
  orphan:
    from: signed-im  # error: did you mean `signed-in`?
    steps: [{rpc: hello}]
from: signed-in
cases:
  - id: a
    what: w
    why: y
    how:
      - {rpc: hello, with: "${{ token }}"}  # error: unknown name `token`
      - stop: main  # error: needs no name
    oracle: [{that: t, expect: [{expr: "1", equals: 1}]}]
  - id: b
    from: signedin  # error: did you mean `signed-in`?
    what: w
    why: y
    how: []
    oracle: [{that: t, expect: [{expr: "1", equals: 1}]}]
  - id: c
    from: ${{ vars.state }}  # error: can use only the matrix
    what: w
    why: y
    how: []
    oracle: [{that: t, expect: [{expr: "1", equals: 1}]}]
