fixtures: {api: {http: {routes: {/a: {}}}}}
prepare:
  - {write: out/a.tmp, with: x}
  - {sql: "create table t (name); insert into t values ('Ada')", db: a.db}
cases:
  - id: passed-nothing-is-amiss
    what: Globs match nothing, and double quotes hold a real column and a value.
    why: A correct plan passes.
    how: [{run: [python3, -c, "", -d, "|", out/a.tmp]}]
    oracle:
      - that: All of it holds.
        expect:
          - {file: "out/*.bak", exists: false}
          - {tree: ., not: {contains: ["*.bak", ou]}}
          - {rows: 'select "name" from t where "name" in ("Ada", "names") and name != "Bob"', db: a.db, length: 1}

  - id: failed-file-glob  # says: as a glob it matches
    what: A file is named by a glob.
    why: No file has that name, but one matches it.
    how: []
    oracle: [{that: None is left., expect: [{file: "out/*.tmp", exists: false, within: 0ms}]}]

  - id: failed-tree-glob  # says: as a glob it matches out/a.tmp
    what: A glob is sought in a tree.
    why: No file has that name, but one matches it.
    how: []
    oracle: [{that: None is left., expect: [{tree: ., not: {contains: "*.tmp"}, within: 0ms}]}]

  - id: failed-tree-folder  # says: is a folder that holds out/a.tmp
    what: A folder is sought in a tree.
    why: A tree lists only files.
    how: []
    oracle: [{that: It is gone., expect: [{tree: ., not: {contains: out}, within: 0ms}]}]

  - id: failed-quoted-column  # says: did you mean `name`?
    what: A column in double quotes is misspelt.
    why: SQLite reads it as text.
    how: []
    oracle: [{that: Ada is gone., expect: [{rows: "select * from t where \"nmae\" = 'Ada'", db: a.db, length: 0}]}]

  - id: failed-compressed-body  # says: encoded as `br`
    what: A body is in an encoding that the fixture cannot undo.
    why: It may hold anything.
    how: [{request: "POST ${{ fixtures.api.url }}/a", body: xyz, headers: {content-encoding: br}}]
    oracle: [{that: No password is sent., expect: [{fixture: api, pick: "requests[0].json.password", exists: false}]}]

  - id: failed-columns-of-one-name  # says: several columns are named `name`
    what: A join has two columns of one name.
    why: A row keeps only the last.
    how: []
    oracle: [{that: Ada is gone., expect: [{rows: "select * from t, (select 'Bob' name)", db: a.db, not: {contains: {name: Ada}}}]}]

  - id: failed-text-among-blocks  # says: inside an item that is no text
    matrix: {matcher: [contains, matches]}
    what: One message is text, and another a list of blocks.
    why: The search passes over the list.
    how: [{expr: "['hi', [{'text': 'my key'}]]", save: sent}]
    oracle:
      - that: No key is sent.
        expect:
          - {expr: sent, if: matcher == 'contains', not: {some: {contains: key}}}
          - {expr: sent, if: matcher == 'matches', not: {some: {matches: key}}}

  - id: failed-missing-is-not-none  # says: also holds for a value that is not there
    what: An empty list has no first item.
    why: To Jinja, that is not null.
    how: []
    oracle: [{that: There is one., expect: [{expr: "([] | first) is not none", equals: true}]}]

  - id: failed-sometime-stays  # says: cannot tell how long it `stays`
    what: A file is there for a moment only.
    why: One moment is enough for `sometime`.
    how: [{sometime: {file: out/a.tmp, exists: true, stays: 1m}, do: [{remove: out}]}]
    oracle: [{that: It is gone., expect: [{file: out/a.tmp, exists: false}]}]
