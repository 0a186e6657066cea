format: 1
plans: [plans]
plugins: [plugin.py]
requirements:
  documents: [requirements.md]
  elsewhere: {SHOP-CART-004: Unit tests cover it.}
ignore: ["*.md"]
keep_runs: 5
secrets: [SHOP_KEY]
vars: {shop: corner, recording: false}
normalise: [{matches: 'ORD-\d+', as: order}]
apps:
  notes: {electron: app, env: {GREETING: Hello}, window: {title: Notes}, within: 30s}
  adder: {stdio: [python3, "${{ plan_dir }}/files/adder.py"]}
fixtures:
  prices: {http: {routes: {GET /tea: {json: {cents: 250}}}}}
flows:
  jot:
    params: [line]
    steps: [{write: list.txt, with: "${{ line }}\n", append: true}]
