app: {electron: ../../samples/app}
session: shared
cases:
  - id: passed-first
    what: The first case changes the app.
    why: The next one builds on it.
    how: [{click: add}]
    oracle: [{that: The count is one., expect: [{text: count, equals: "1"}]}]
  - id: passed-second
    what: The second case finds the same app.
    why: A journey is told in several cases.
    how: [{click: add}]
    oracle: [{that: The count is two., expect: [{text: count, equals: "2"}]}]
  - id: failed-third  # says: expected "9", got "3"
    what: The third case fails.
    why: The app's state is then unknown.
    how: [{click: add}]
    oracle: [{that: The count is nine., expect: [{text: count, equals: "9", within: 300ms}]}]
  - id: blocked-fourth
    what: The fourth case cannot be judged.
    why: One fault should be one failure.
    how: [{click: add}]
    oracle: [{that: The count is four., expect: [{text: count, equals: "4"}]}]
