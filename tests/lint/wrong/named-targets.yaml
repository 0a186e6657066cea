app: {web: ../../samples/pages}
targets:
  row: {params: {name: Beta}, target: {css: tr, has_text: "${{ name }}"}}
  cell: {params: [name], target: {css: td}}  # error: does not use its param `name`
  link: {css: a, has_text: "${{ nmae }}"}  # error: nmae
  loop: {css: a, in: {target: loop}}  # error: names itself
  odd: {css: a, has_txet: x}  # error: did you mean `has_text`?
cases:
  - id: one
    what: It is done.
    why: It matters.
    how:
      - click: {target: row, with: {nmae: Alpha}}  # error: did you mean `name`?
      - click: {css: a, in: {target: rwo}}  # error: did you mean `row`?
      - click: {target: cell}  # error: needs `name` under `with`
      - hidden: row  # error: write {target: row}
      - click: {target: link}
      - click: {parent: {css: a, frame: f}}  # error: stand beside it
      - click: {css: a, with: {name: x}}  # error: `with` goes with `target`
    oracle: [{that: It holds., expect: [{visible: {target: row}}]}]
