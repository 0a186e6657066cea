cases:
  - id: passed-everything
    what: A plugin's steps and fixture work, and so does a function.
    why: Users wrote them against the API.
    fixtures:
      front: {till: {receipt: "no. ${{ number }}"}}
      slow: {http: {routes: {GET /: {hold: counted, body: done}}}}
    how:
      - {stamp: a.txt, pattern: files/pattern.txt, margin: {left: 1, capitals: true}}
      - {weigh: [1, 2], settle: 250ms, equals: {thing: [1, 2], size: 2, settle: 0.25}}
      - {python: "files/steps.py:look_around", with: {gate: counted}, within: 1m, save: seen}
      - {request: "GET ${{ fixtures.slow.url }}/", pick: body, equals: done}
    oracle:
      - that: Each had its effect.
        expect:
          - {stamped: a.txt, equals: " PAID"}
          - {fixture: front, equals: {receipts: [no. 7]}}
          - {expr: "[shop, fixtures.front.owner]", equals: [corner, front]}
          - {expr: seen, equals: {folders: ["${{ home }}", "${{ user_data }}", "${{ workspace }}"], in_time: true, receipts: [no. 7]}}

  - id: failed-not-yet  # says: b.txt is not stamped
    what: A probe that is never ready fails.
    why: It says why.
    how: [{write: a.txt, with: x}]
    oracle: [{that: It is stamped., within: 50ms, expect: [{stamped: b.txt, equals: x}]}]

  - id: failed-own-words  # says: air has no weight
    what: A step fails in its own words.
    why: It knows best.
    how: [{weigh: air, save: weight}]
    oracle: [{that: It is light., expect: [{expr: weight.size, equals: 3}]}]

  - id: blocked-own-words  # says: the scales are too small
    what: A step says that it cannot judge.
    why: That is no failure.
    how: [{weigh: moon, save: weight}]
    oracle: [{that: It is heavy., expect: [{expr: weight.size, equals: 4}]}]
