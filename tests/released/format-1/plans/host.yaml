format: 1
segment: host
title: Files, commands and matchers
tags: [quick]
watches: ["files/**"]
timeout: 1m
env: {PLACE: plan}
pass_env: [SHOP_MOOD]
vars: {drinks: [tea, milk]}
prepare: [{write: data/shop.json, with: {name: corner, open: true, owner: null, stock: [{id: 1, cents: 250}, {id: 2, cents: 99.5}]}}]
setup: [{use: jot, with: {line: first}}]
teardown: [{remove: data}]
cases:
  - id: passed-matchers
    what: Each matcher holds.
    why: Plans rely on them.
    how: [{file: data/shop.json, save: shop, note: Kept for later.}]
    oracle:
      - that: They hold.
        within: 2s
        expect:
          - {expr: shop.name, equals: corner, matches: ^cor, contains: [co, ner], one_of: [corner, mall], length: 6}
          - {file: data/shop.json, like: {open: true, stock: [{id: 1}, {id: 2}]}, contains: name, stays: 50ms}
          - {expr: shop, pick: "stock[0].cents", gt: 1, gte: 250, lt: 251, lte: 250, near: 249, tolerance: 1}
          - {expr: shop, pick: owner, exists: false}
          - {expr: shop, pick: owner, equals: null}
          - {expr: shop, pick: "stock[?id==`3`]", equals: []}
          - {expr: shop.stock, some: {like: {id: 2}}, every: {pick: cents, gt: 0}, length: {gte: 1}}
          - {expr: shop.stock, not: {some: {pick: id, equals: 3}}}
          - {expr: shop.name, not: {contains: [mall, web], equals: other}}
          - {expr: shop, schema: {type: object, required: [name], properties: {open: {type: boolean}}}}
          - {expr: "vars.drinks | join('+') | upper", equals: TEA+MILK, fail_if: {expr: shop.open, equals: false}}

  - id: passed-files
    what: Files and databases are written and read.
    why: Apps keep their state there.
    how:
      - {each: "${{ vars.drinks }}", as: drink, do: [{use: jot, with: {line: "${{ drink }}"}}]}
      - {use: jot, with: {line: never}, if: vars.shop == 'mall'}
      - verify: jotted
      - {write: a.toml, with: {table: {key: 1}}}
      - {write: a.yaml, with: [1, two]}
      - {write: a.jsonl, with: [{n: 1}, {n: 2}]}
      - {write: a.sh, with: "#!/bin/sh\n", executable: true}
      - {copy: expected/tree, to: copied}
      - {sql: "create table stock (name text, cents int)", db: shop.db}
      - {sql: "insert into stock values (?, ?)", db: shop.db, with: [tea, 250]}
      - {sql: "select count(*) as n from stock", db: shop.db, equals: [{n: 1}]}
      - always: {file: list.txt, contains: first}
        do: [{use: jot, with: {line: last}}]
      - sometime: {file: late.txt, exists: true}
        do: [{write: late.txt, with: x}]
    oracle:
      - {name: jotted, that: The lines are in order., hint: Look at the flow., expect: [{file: list.txt, equals: "first\ntea\nmilk\n"}]}
      - that: Each format reads back.
        expect:
          - {file: a.toml, pick: table.key, equals: 1}
          - {file: a.yaml, equals: [1, two]}
          - {file: a.jsonl, pick: "[].n", equals: [1, 2]}
          - {file: late.txt, as: hex, equals: "78"}
          - {file: absent.txt, exists: false}
          - {file: copied/list.txt, same_as: expected/tree/list.txt}
          - {tree: copied, same_as: expected/tree}
          - {tree: , ignore: ["*.db"], pick: '"a.sh".executable', equals: true}
          - {rows: "select cents from stock where name = :name", db: shop.db, with: {name: tea}, equals: [{cents: 250}]}

  - id: passed-commands
    what: A command gets its input and its environment.
    why: Plans run the app's own tools.
    matrix: {code: [0, 3]}
    env: {PLACE: case}
    exclusive: true
    how:
      - run: [sh, -c, "cat; echo $PLACE $SHOP_MOOD $MORE $(basename $PWD); echo $KEY >&2; exit ${{ code }}"]
        stdin: "in "
        env: {MORE: more, KEY: "${{ secrets.SHOP_KEY }}"}
        cwd: data
        exits: [0, 3]
        save: done
    oracle:
      - that: It did.
        expect:
          - {expr: done, equals: {stdout: "in case calm more data\n", stderr: "${{ secrets.SHOP_KEY }}\n", exit_code: "${{ code }}"}}

  - id: failed-misspelt-pick  # says: cents
    what: A field that nothing has fails.
    why: It would be an empty list.
    how: [{file: data/shop.json, save: shop}]
    oracle: [{that: It is empty., within: 50ms, expect: [{expr: shop, pick: "stock[].cent", equals: []}]}]

  - id: failed-exit-code  # says: exited with code 4
    what: A command that fails fails the case.
    why: Nothing after it can be trusted.
    how: [{run: [sh, -c, exit 4]}]
    oracle: [{that: There is a list., expect: [{file: list.txt, exists: true}]}]
