app: {web: ../../samples/pages}
session: reused
within: 1s
targets:
  list: list
  item: {params: [word], target: {testid: item, has_text: "${{ word }}", in: {target: list}}}
  usual: {params: {word: two}, target: {target: item, with: {word: "${{ word }}"}}}
  first: {testid: item, nth: 0}
  framed: {role: button, frame: frame}
flows:
  greet:
    params: [to, {word: Hello, whole: "${{ word }} ${{ to }}"}]
    steps: [{fill: name, with: "${{ whole }}"}]
cases:
  - id: passed-by-other-targets
    what: A target is found by its child, by what it lacks, and as one of several.
    why: Real suites do all three.
    how:
      - hover: {parent: more}
      - click: {any: [nowhere, {text: More}], in: {parent: more}}
    oracle:
      - that: Each finds what it says.
        expect:
          - {text: status, equals: more}
          - {count: {parent: item}, equals: 1}
          - {count: {parent: item, role: table}, equals: 0}
          - {attributes: {parent: shadowed}, like: {data-testid: host}}
          - {texts: {any: [{text: three}, {text: one}, nowhere], in: list}, equals: [one, three]}
          - {text: {any: [{text: three}, {text: one}], nth: -1}, equals: three}
          - {count: {any: [unseen, words]}, equals: 1}
          - {count: {any: [unseen, words], visible: false}, equals: 1}
          - {texts: {testid: item, has_not_text: TW}, equals: [one, three]}
          - {texts: {css: "p:has(span[data-testid]), #card", has_not: words, has_not_text: Card}, equals: []}
          - {count: {testid: mixed, has_not: {css: span}}, equals: 1}
          - {count: {parent: {text: Inner}, frame: frame}, equals: 1}
          - {text: {any: [nowhere, {text: Inner}], role: button, frame: frame}, equals: Inner, stays: 20ms}
  - id: passed-named-targets-and-defaults
    what: Targets have names, and params have defaults.
    why: That is what page objects hold.
    how: [{use: greet, with: {to: Al}}, {value: name, equals: Hello Al}, {use: greet, with: {to: Bo, word: Bye}}]
    oracle:
      - that: Keys beside a name narrow it, and replace nothing.
        expect:
          - {value: name, equals: Bye Bo}
          - {text: {target: usual}, equals: two}
          - {texts: {target: usual, with: {word: t}}, equals: [two, three]}
          - {texts: {target: item, with: {word: t}, has_text: e}, equals: [three]}
          - {text: {target: item, with: {word: t}, nth: 1}, equals: three}
          - {count: {target: first, has_text: two}, equals: 0}
          - {text: {target: framed, name: Inner, role: button}, equals: Inner}
  - id: failed-one-of-several-shows  # says: is visible
    what: One of several elements that should all be absent is there.
    why: A union must not hide it.
    how: []
    oracle: [{that: None shows., expect: [{hidden: {any: [nowhere, words]}}]}]
  - id: failed-the-child-is-in-nothing  # says: nothing matches nowhere
    what: What the child is in does not exist.
    why: A misspelt holder would make any absence hold.
    how: []
    oracle: [{that: It is absent., expect: [{hidden: {parent: {testid: item, in: nowhere}}}]}]
  - id: failed-all-hold-it  # says: without `has_not`, it would match
    what: The only candidate holds what it must not.
    why: The failure must say which key ruled it out.
    how: [{click: {testid: list, has_not: item}}]
    oracle: [{that: It is not reached., expect: [{visible: list}]}]
  - id: failed-a-computed-misspelt-param  # says: unknown param `wrod`; did you mean `word`?
    what: A param is misspelt where lint cannot see it.
    why: Its default would be used in silence.
    how: []
    oracle: [{that: It shows., expect: [{visible: {target: usual, with: "${{ {'wrod': 'four'} }}"}}]}]
