app:
  terminal: [python3, -uc, "import time; word = input('? '); print('done'); time.sleep(0.1); print(word[::-1]); input()"]
cases:
  - id: failed-error-just-after-the-answer  # says: ERROR
    what: The program prints an error just after it has said that it is done.
    why: Its output is all that tells of its work.
    how: [{type: , with: "RORRE\n"}, {screen: , contains: done}]
    oracle: [{that: No error is shown., within: 2s, expect: [{screen: , not: {contains: ERROR}}]}]
  - id: passed-no-error
    what: It prints something else.
    why: A program that waits for input is at rest.
    timeout: 20s
    how: [{type: , with: "enif\n"}]
    oracle: [{that: No error is shown., within: 60s, expect: [{screen: , contains: done}, {screen: , not: {contains: ERROR}}]}]
