prepare: [{write: a, with: x}]
vars: {text: "false", name: zoe}
cases:
  - id: failed-beside-a-sentence  # says: did not hold
    what: A claim in words stands beside one that fails.
    why: A sentence must not switch a test off.
    how: []
    oracle: [It looks right., {that: It is y., expect: [{file: a, equals: y, within: 0s}]}]

  - id: failed-after-a-sentence  # says: nothing did it: Change the file.
    what: A step is a sentence, and a claim fails.
    why: The failure names its likely cause.
    how: [Change the file.]
    oracle: [{that: It is so., expect: [{file: a, equals: y, within: 0s}]}]

  - id: todo-beside-a-sentence  # says: its automated claims hold
    what: All that is automated holds.
    why: The case is not whole, so it has not passed.
    how: [Look around., {write: a, with: y}]
    oracle: [It looks right., {that: It is y., expect: [{file: a, equals: y, within: 0s}]}]

  - id: todo-with-no-automated-claim  # says: still written in sentences
    what: No claim is automated.
    why: There is nothing to judge, so no step runs.
    how: [{run: [python3, -c, "import os; os.abort()"]}]
    oracle: [It looks right.]

  - id: todo-known-of-a-sentence  # says: its automated claims hold
    known: It looks wrong.
    what: The case is known to fail, and its automated claim holds.
    why: The sentence may be what fails.
    how: []
    oracle: [It looks right., {that: It is x., expect: [{file: a, equals: x}]}]

  - id: known-claim
    known: It is wrong.
    what: A claim fails.
    why: That is what `known` is for.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: y, within: 0s}]}]

  - id: known-exit-code
    known: It is wrong.
    what: A command exits with 1.
    why: That is a failed step, and no crash.
    how: [{run: [python3, -c, "exit(1)"]}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-crash  # says: `known` does not excuse a crash
    known: It is wrong.
    what: A program crashes.
    why: That is not the failure which is known.
    how: [{run: [python3, -c, "import os; os.abort()"]}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-crash-in-the-known-claim  # says: `known` does not excuse a crash
    known: {reason: It is wrong., claim: total}
    what: A program crashes in the claim that is known to fail.
    why: That is not the failure which is known.
    how: []
    oracle: [{name: total, that: It runs., expect: [{run: [python3, -c, "import os; os.abort()"]}]}]

  - id: failed-crash-in-a-soft-claim  # says: `known` does not excuse a crash
    known: It is wrong.
    what: A program crashes in a soft claim.
    why: Going on does not excuse it.
    how: []
    oracle: [{soft: true, that: It runs., expect: [{run: [python3, -c, "import os; os.abort()"]}]}]

  - id: known-crash-that-is-named
    known: {reason: It is wrong., says: the command}
    what: The key `says` names the crash.
    why: A known crash can be kept in a plan.
    how: [{run: [python3, -c, "import os; os.abort()"]}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-for-another-reason  # says: excuses only a failure that says: rounded
    known: {reason: It is wrong., says: rounded}
    what: The failure does not hold the text.
    why: It is another failure.
    how: []
    oracle: [{that: It is so., expect: [{file: a, equals: y, within: 0s}]}]

  - id: failed-one-of-two-failures-is-named  # says: the command
    known: {reason: It is wrong., says: the command}
    what: A soft claim fails in another way than the last one.
    why: The key `says` names only one of them.
    how: []
    oracle: [{soft: true, that: It is y., expect: [{file: a, equals: y, within: 0s}]}, {that: It runs., expect: [{run: [python3, -c, "import os; os.abort()"]}]}]

  - id: failed-if-on-text  # says: `if` got the text "false"
    what: A condition is the text `false`.
    why: It would count as true.
    how: [{skip: It is off., if: vars.text}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: failed-if-on-text-inside  # says: `if` got the text "false"
    what: The text stands under `not` and `and`.
    why: It would count as true there too.
    how: [{write: a, with: y, if: not vars.text and vars.name}]
    oracle: [{that: It is so., expect: [{file: a, equals: x}]}]

  - id: passed-if-on-other-text
    what: Other text is true, and any text can be compared.
    why: A plan asks in this way whether a value is set.
    how: [{write: a, with: y, if: "vars.name and (vars.text or 'true') == 'false'"}]
    oracle: [{that: It is so., expect: [{file: a, equals: y, within: 0s}]}]
