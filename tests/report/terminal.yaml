# An app whose picture is text.
app: {terminal: ["${{ vars.python }}", -c, "print('Ready', flush=True); input()"]}
cases:
  - id: shows-a-screen
    what: A terminal app starts.
    why: Its screen is its picture.
    how: [{screen: , contains: Ready}]
    oracle: [{that: It is ready., expect: [{screen: , equals: Ready}]}]
