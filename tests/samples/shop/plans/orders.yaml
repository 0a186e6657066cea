# The shop's orders.
app: shop
env: {API: "${{ fixtures.api.url }}"}
fixtures:
  api: {http: {routes: {POST /orders: {body: Ordered}}}}

cases:
  - id: names-an-item
    what: An item is named, as <b>text</b>.
    why: An order needs one.
    how:
      - {fill: {label: Item}, with: tea} # the only one in stock
      - {click: {label: Itme}, within: 300ms}
    oracle:
      - that: It is in the field.
        expect: [{value: {label: Item}, equals: tea}]
