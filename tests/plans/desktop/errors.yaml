app: {electron: ../../samples/erring}
cases:
  - id: failed-a-question-is-never-asked  # says: the answer to `message` was never used
    what: The plan answers a question that the app does not ask.
    why: An app that deletes without asking would pass.
    how: [{answer: message, with: Delete}]
    oracle: [{that: It is idle., expect: [{text: status, equals: idle}]}]

  - id: passed-started-after-its-own-quit
    allow_errors: ["Cannot read properties of undefined (reading 'length')", "[unclosed"]
    what: The app has an error whose message is pasted into the plan, quits by itself, and is started again.
    why: Brackets are no pattern there, and a quit takes a moment.
    how:
      - eval: void setTimeout(() => window.nothing.length)
      - {console: , length: {gte: 1}}
      - {eval: "void setTimeout(() => electron.app.quit(), 300)", process: main}
      - start:
    oracle: [{that: It is back., expect: [{text: status, equals: idle}]}]

  - id: failed-logged-and-then-changed  # says: is a preview of "{user: {card: 4242}}"
    what: The page logs an object, and takes a value out of it at once.
    why: The value was logged all the same.
    how: [{eval: "const order = {user: {card: 4242}}; console.log(order); delete order.user.card"}]
    oracle: [{that: No card is logged., within: 300ms, expect: [{console: , pick: "[].text", not: {some: {contains: "4242"}}}]}]
