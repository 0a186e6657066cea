cases:
  - id: passed-kept
    requirements: [SHOP-CART-001]
    What: A line is kept.
    Why: Lists must last.
    How: [{use: jot, with: {line: tea}}]
    Oracle: [{that: It is there., expect: [{file: list.txt, equals: "tea\n"}]}]

  - id: failed-sorted  # says: milk
    what: Lines are sorted.
    why: Long lists are hard to read.
    how: [{use: jot, with: {line: tea}}, {use: jot, with: {line: milk}}]
    oracle: [{that: Milk is first., requirements: [SHOP-CART-002], within: 50ms, expect: [{file: list.txt, matches: ^milk}]}]

  - id: known-numbered
    known: {reason: Numbers come later., claim: numbered}
    what: Lines are numbered.
    why: People refer to them.
    how: [{use: jot, with: {line: tea}}]
    oracle: [{name: numbered, that: It has a number., within: 50ms, expect: [{file: list.txt, contains: "1"}]}]

  - id: manual-printed
    manual: It needs a printer.
    requirements: [SHOP-CART-003]
    what: A list is printed.
    why: People take it along.
    how: Print it.
    oracle: It is legible.

  - id: skipped-here
    skip: {if: vars.shop == 'corner', reason: The corner shop has no such list.}
    what: A list is long.
    why: Malls sell more.
    how: [{use: jot, with: {line: tea}}]
    oracle: [{that: It is long., expect: [{file: list.txt, length: {gt: 100}}]}]

  - id: todo-spoken
    what: A list is read aloud.
    why: Hands are full.
    how: Ask for it.
    oracle: It is heard.
