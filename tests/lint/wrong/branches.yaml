app: {web: ../../samples/pages}
flows:
  close: {steps: [{group: Close, do: [Close it by hand.]}]}  # error: a step is a mapping
cases:
  - id: one
    what: It is done.
    why: It matters.
    setup: [{text: status, equals: "${{ order }}"}]  # error: order
    how:
      - {text: status, matches: '(?P<order>\d+)'}
      - {fill: name, with: "${{ order }}"}
      - {when: {click: save}, do: []}  # error: `when` takes probes
      - {when: {visible: a, within: 1s}, do: []}  # error: reads its probe once
      - {when: {visible: a}, do: [], else: [{clik: b}]}  # error: did you mean `click`?
      - {retry: 3, do: [{click: b}]}  # error: give a unit
      - {eval: "1", at: a, process: main}  # error: no `at`
    oracle:
      - that: It holds.
        expect:
          - {group: Both, do: [{visible: a}, {click: b}]}  # error: `expect` takes probes
          - {when: {visible: a}, do: [{visible: b}]}  # error: `expect` takes probes
