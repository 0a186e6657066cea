app: {electron: ../../app, viewport: [1, 1]}  # error: only for a `web` app
sesion: shared  # error: did you mean `session`
fixtures: {odd: {htp: {}}}  # error: did you mean `http`
cases:
  - id: a-case
    what: Each step is checked by itself.
    why: One mistake must not hide the next.
    exclusive: ${{ vars.alone }}  # error: cannot be an expression
    skip: true  # error: give a reason
    how:
      - reload  # error: still has its colon
      - click:add  # error: would be a sentence
      - {click: add, hover: add}  # error: two steps
      - with: text  # error: no verb
      - sleep: 1s  # error: there is no sleep
      - {click: {testd: add}}  # error: did you mean `testid`
      - {click: {name: Add}}  # error: goes with `role`
      - {click: add, button: lft}  # error: must be `left`
      - {fill: note}  # error: `with` is missing
      - {restart: gently}  # error: `quit`, `close` or `kill`
      - state: ! busy  # error: quote
        equals: true
      - fill: note
        with: Order #12  # error: drops `#12`
      - {request: /items}  # error: a method and an address
      - {python: lost.py:go}  # error: there is no file
      - always: [{click: add}]  # error: takes probes
        do: []
    oracle:
      - that: Picks and patterns parse.
        expect:
          - {text: count, matches: "("}  # error: bad pattern
          - {state: model, pick: "a[", equals: 1}  # error: bad pick
          - {text: count, contains: []}  # error: asserts nothing
          - {text: count, not: {}}  # error: holds no matcher
          - {box: count, near: {x: 1}}  # error: needs a `tolerance`
          - {state: model, schema: {type: objcet}}  # error: not a json schema
      - that: Saving is no assertion.
        expect: [{text: count, save: count}]  # error: asserts nothing
  - id: no-probes
    what: A claim without probes is no sentence.
    why: It would be green and unproven.
    how: [{click: add}]
    oracle:
      - that: A claim needs probes.  # error: asserts nothing
  - id: a-case  # error: already on line 5
    what: A second case has the same id.
    why: Their evidence would meet.
    skip:  # error: needs a reason
    how: [Press Add.]
    oracle: [It counts.]
