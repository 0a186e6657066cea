# Written by `e2e run --record`.
cassette: 1
conversations:
  - exchanges:
      - request:
          dialect: chat
          system: [pfecef222d7]
          messages:
            - role: user
              text: '{{order:1}} in {{workspace}}'
        reply:
          model: m
          parts:
            - say: 'Noted: {{order:1}} in {{workspace}}'
          usage:
            input: 35
            output: 13
  - exchanges:
      - request:
          dialect: messages
          tools: p0282aa32be
          messages:
            - role: user
              text: Tea.
        reply:
          model: m
          parts:
            - call:
                call_id: '{{call:1}}'
                name: order
                arguments: {}
          usage:
            input: 25
            output: 1
