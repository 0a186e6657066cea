# An app that says why it cannot start.
app: {stdio: ["${{ vars.python }}", -c, "exit('settings.json is missing')"]}
cases:
  - id: cannot-start
    what: The app answers.
    why: A failure at the start is explained by the log.
    how: [{rpc: ping}]
    oracle: [{that: It answers., expect: [{rpc: ping, equals: pong}]}]
