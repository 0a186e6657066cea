flows:
  chat:
    params: [texts, reply]
    steps:
      - request: POST ${{ fixtures.llm.url }}/v1/chat/completions
        with: {model: m, messages: "${{ texts }}"}
        pick: json.choices[0].message.content
        equals: ${{ reply }}
vars:
  A: [{role: user, content: A}]
  B: [{role: user, content: B}]
  C: [{role: user, content: C}]
  after_a: [{role: user, content: A}, {role: assistant, content: a}, {role: user, content: more}]
  after_twin: [{role: user, content: A}, {role: assistant, content: twin}, {role: user, content: more}]
  after_b: [{role: user, content: B}, {role: assistant, content: b}, {role: user, content: more}]
cases:
  - id: passed-either-order
    <<: &case
      what: Sub-agents ask when they are ready.
      why: Their order is not part of the behaviour.
      fixtures:
        llm:
          model:
            turns:
              - any_order: [&a {when: {user: {equals: A}}, say: a}, &b {when: {user: {equals: B}}, say: b}]
              - say: last
      oracle: [{that: The model was asked., expect: [{fixture: llm, pick: requests, length: {gte: 1}}]}]
    how:
      - &ask-b {use: chat, with: {texts: "${{ vars.B }}", reply: b}}
      - &ask-a {use: chat, with: {texts: "${{ vars.A }}", reply: a}}
      - &ask-c {use: chat, with: {texts: "${{ vars.C }}", reply: last}}
  - id: failed-group-is-not-done  # says: none of the 2 turns that model `llm` may use next expects request 1
    <<: *case
    how: [*ask-c]
  - id: failed-used-twice  # says: turn 1 of model `llm` does not expect request 2
    <<: *case
    how: [*ask-b, *ask-b]
  - id: failed-never-asked  # says: turn 1 of model `llm` was never asked for
    <<: *case
    how: [*ask-b]
  - id: passed-conversations-are-followed
    <<: *case
    fixtures:
      llm:
        model:
          turns:
            - any_order:
                - say: last
                - [*a, {say: a again}]
                - [{when: {user: {equals: A}}, say: twin}, {say: twin again}]
                - [*b, {any_order: [{when: {user: {equals: more}}, say: b again}, {if: "false", say: never}]}]
    how:
      - *ask-a
      - {use: chat, with: {texts: "${{ vars.A }}", reply: twin}}
      - *ask-b
      - {use: chat, with: {texts: "${{ vars.after_twin }}", reply: twin again}}
      - {use: chat, with: {texts: "${{ vars.after_b }}", reply: b again}}
      - *ask-c
      - {use: chat, with: {texts: "${{ vars.after_a }}", reply: a again}}
  - id: failed-own-turn-does-not-fit  # says: turn 2 of model `llm` does not expect request 2
    <<: *case
    fixtures: {llm: {model: {turns: [{any_order: [[*a, *b], {say: a again}]}]}}}
    how: [*ask-a, {use: chat, with: {texts: "${{ vars.after_a }}", reply: a again}}]
  - id: passed-log-with-sessions
    <<: *case
    fixtures:
      llm:
        model:
          log:
            file: files/sessions.jsonl
            session: ${{ entry.session }}
            children: files/children
            map: &map
              - {if: entry.role == 'user', when: {user: {equals: "${{ entry.text }}"}}}
              - {if: entry.role == 'assistant', say: "${{ entry.text }}"}
    how:
      - *ask-c
      - *ask-b
      - *ask-a
      - {use: chat, with: {texts: "${{ vars.after_b }}", reply: b again}}
      - {use: chat, with: {texts: "${{ vars.after_a }}", reply: a again}}
  - id: failed-folder-without-logs  # says: holds no `.jsonl` file
    <<: *case
    fixtures: {llm: {model: {log: {file: files/sessions.jsonl, children: ../../samples/app, map: *map}}}}
    how: [*ask-a]
