flows:
  chat:
    params: [prompt]
    steps:
      - request: POST ${{ fixtures.llm.url }}/v1/chat/completions
        with:
          model: m
          messages: [{role: user, content: "${{ prompt }}"}]
          tools:
            - {type: function, function: {name: mcp__my_notes__read}}
            - {type: function, function: {name: mcp__disk__read}}
            - {type: function, function: {name: clock}}
        save: reply

cases:
  - id: passed-one-view-for-three-dialects
    what: &what The model fixture is used.
    why: &why Its verdict must be right.
    fixtures:
      llm: {model: {turns: [{say: 一}, {say: 二}, {say: "${{ request.user }}!"}]}}
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/responses
        with:
          model: m
          instructions: Be brief.
          tools: [{type: function, name: clock}]
          input:
            - {role: user, content: "<environment_context>here</environment_context>"}
            - {role: user, content: [{type: input_text, text: Time?}]}
            - {type: function_call, call_id: c, name: clock, arguments: '{"zone": 1}'}
            - {type: function_call_output, call_id: c, output: noon}
      - request: POST ${{ fixtures.llm.url }}/chat/completions
        with:
          model: m
          tools: [{type: function, function: {name: clock}}]
          messages:
            - {role: system, content: Be brief.}
            - {role: user, content: Time?}
            - {role: assistant, tool_calls: [{id: c, type: function, function: {name: clock, arguments: '{"zone":1}'}}]}
            - {role: tool, tool_call_id: c, content: noon}
      - request: POST ${{ fixtures.llm.url }}/v1/messages?beta=true
        with:
          model: m
          system: Be brief.
          tools: [{name: clock}]
          messages:
            - {role: user, content: [{type: text, text: Time?}, {type: text, text: "<system-reminder>x</system-reminder>"}]}
            - {role: assistant, content: [{type: tool_use, id: c, name: clock, input: {zone: 1}}]}
            - {role: user, content: [{type: tool_result, tool_use_id: c, content: noon}]}
    oracle:
      - that: The three requests look alike.
        expect:
          - {fixture: llm, pick: "requests[].reply.text", equals: [一, 二, Time?!]}
          - {fixture: llm, pick: "requests[].system", every: {contains: Be brief.}}
          - fixture: llm
            pick: requests
            every:
              like:
                user: Time?
                tool_output: noon
                tools: [clock]
                messages:
                  - {role: user, text: Time?}
                  - {role: assistant, calls: [{call_id: c, name: clock, arguments: {zone: 1}}]}
                  - {role: tool, text: noon, call_id: c}

  - id: passed-tools-by-short-name
    what: *what
    why: *why
    fixtures:
      llm:
        model:
          turns:
            - find_tool: clock
            - {if: "false", say: never}
            - use_tool: [clock, my-notes.read, mcp__disk__read, {name: invented, offered: false}]
    how: [{use: chat, with: {prompt: go}}]
    oracle:
      - that: The search is passed over, and each call has the agent's name for the tool.
        expect:
          - expr: reply.json.choices[0].message.tool_calls
            pick: "[].function.name"
            equals: [clock, mcp__my_notes__read, mcp__disk__read, invented]

  - id: passed-built-in-tool-and-request-id
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{use_tool: {name: shell, arguments: {commands: [ls]}}}]}}}
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/responses
        with: {model: m, stream: true, input: go, tools: [{type: shell}]}
        save: reply
    oracle:
      - that: The call has the API's own form.
        expect:
          - {expr: reply.body, contains: ['"type": "shell_call"', '"action": {"commands": ["ls"]}']}
          - {expr: "reply.headers['x-request-id']", matches: ^req_}

  - id: passed-only-the-search-is-passed-over
    what: *what
    why: *why
    fixtures:
      llm: {model: {turns: [{say: Let me look., find_tool: clock}, {find_tool: clock, use_tool: clock}]}}
    how: [{use: chat, with: {prompt: go}}]
    oracle:
      - that: The rest of both turns is in the one reply.
        expect:
          - {fixture: llm, pick: "requests[].reply", like: [{text: Let me look., calls: [{name: clock}]}]}

  - id: passed-side-requests-use-no-turn
    what: *what
    why: *why
    fixtures:
      llm: {model: {turns: [{say: real}], routes: {GET /v1/quota: {json: {left: 3}}}}}
    how:
      - {request: "GET ${{ fixtures.llm.url }}/v1/models", pick: "json.data[0].id", equals: e2e}
      - {request: "GET ${{ fixtures.llm.url }}/v1/quota", pick: json.left, equals: 3}
      - request: POST ${{ fixtures.llm.url }}/v1/messages/count_tokens
        with: {model: m, messages: [{role: user, content: hello}]}
        pick: json.input_tokens
        gt: 0
      - request: POST ${{ fixtures.llm.url }}/v1/messages
        with: {model: m, system: Generate a short title for this conversation., messages: [{role: user, content: go}]}
        pick: json.content[0].text
        equals: Test conversation
      - {use: chat, with: {prompt: go}}
    oracle:
      - that: They are listed apart.
        expect:
          - {fixture: llm, pick: "requests[].reply.text", equals: [real]}
          - {fixture: llm, pick: "side_requests[].path", equals: [/v1/models, /v1/quota, /v1/messages/count_tokens, /v1/messages]}

  - id: passed-own-side-turn-and-python
    what: *what
    why: *why
    fixtures:
      llm:
        model:
          side: [{when: {user: {contains: summarise}}, say: short}]
          turns: [{python: "files/handlers.py:shout", usage: {input: 200, cached: 150}}]
    how:
      - {use: chat, with: {prompt: summarise}}
      - {use: chat, with: {prompt: go}}
      - {use: chat, with: {prompt: summarise again}}
    oracle:
      - that: The side turn answers twice.
        expect:
          - {expr: "reply.json.choices[0].message.content", equals: short}
          - {fixture: llm, pick: "requests[].reply.text", equals: [GO]}
          - {fixture: llm, pick: usage.cache_ratio, equals: 0.75}

  - id: passed-held-released-and-dropped
    what: *what
    why: *why
    fixtures:
      llm: {model: {turns: [{say: &held [一半, {hold: rest}, 另一半]}, {say: *held}, {say: [a, {drop: true}, b]}]}}
    how:
      - python: files/handlers.py:listen
        with: {url: &url "${{ fixtures.llm.url }}/v1/responses", until: 一半}
        equals: {text: 一半, end: hung up}
      - {fixture: llm, pick: "requests[0]", like: {cancelled: true, reply: null}}
      - release: rest
      - {python: "files/handlers.py:listen", with: {url: *url}, equals: {text: 一半另一半, end: complete}}
      - {python: "files/handlers.py:listen", with: {url: *url}, equals: {text: a, end: dropped}}
    oracle:
      - that: Only the first client hung up.
        expect: [{fixture: llm, pick: "requests[].cancelled", equals: [true, false, false]}]

  - id: passed-log-as-script
    what: *what
    why: *why
    fixtures: &log
      llm:
        model:
          log:
            file: files/session.jsonl
            map:
              - {if: entry.type == 'prompt', when: {user: {equals: "${{ entry.text }}"}}}
              - {if: entry.type == 'result', when: {}}
              - {if: entry.type == 'reply', say: "${{ entry.text }}"}
              - {if: entry.type == 'call', use_tool: {name: "${{ entry.tool }}", arguments: "${{ entry.input }}"}}
    how:
      - {use: chat, with: {prompt: "read ${{ workspace }}"}}
      - {use: chat, with: {prompt: anything}}
    oracle:
      - that: Entries in a row are one reply, with this run's paths.
        expect:
          - fixture: llm
            pick: requests[].reply
            like:
              - {text: Reading., calls: [{name: mcp__disk__read, arguments: {path: "${{ workspace }}/a"}}]}
              - {text: It is empty., calls: []}

  - id: failed-log-expects-its-prompt  # says: user: expected "read
    what: *what
    why: *why
    fixtures: *log
    how: &go [{use: chat, with: {prompt: go}}]
    oracle: &came [{that: A reply came., expect: [{expr: reply.status, equals: 200}]}]

  - id: failed-damaged-log  # says: damaged.jsonl:2
    what: *what
    why: *why
    fixtures: {llm: {model: {log: {file: files/damaged.jsonl, map: [{say: x}]}}}}
    how: *go
    oracle: *came

  - id: failed-unused-turn  # says: turn 2 of model `llm` was never asked for
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{say: a}, {say: b}]}}}
    how: *go
    oracle: *came

  - id: failed-no-turn-left  # says: has no turn for request 1
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: []}}}
    how: *go
    oracle: *came

  - id: failed-unexpected-request  # says: user: expected it to contain "stop"
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{when: {user: {contains: stop}}, say: "${{ request.nothing }}"}]}}}
    how: *go
    oracle: *came

  - id: failed-tool-not-offered  # says: did you mean `clock`?
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{use_tool: clok}]}}}
    how: *go
    oracle: *came

  - id: failed-ambiguous-tool  # says: names several tools
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{use_tool: read}]}}}
    how: *go
    oracle: *came

  - id: failed-no-tool-search  # says: offers no tool search
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{find_tool: weather}]}}}
    how: *go
    oracle: *came

  - id: failed-waits-for-a-needless-search  # says: offers `clock` already, so the search is passed over
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{find_tool: clock}, {when: {tool_output: {contains: clock}}, use_tool: clock}]}}}
    how: *go
    oracle: *came

  - id: failed-handler-gives-no-reply  # says: `nothing` returned no reply
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{python: "files/handlers.py:nothing"}]}}}
    how: *go
    oracle: *came

  - id: failed-unknown-endpoint  # says: has no route for POST /v1/moderations
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: []}}}
    how: [{request: "POST ${{ fixtures.llm.url }}/v1/moderations", with: {}, save: reply}]
    oracle: *came

  - id: failed-malformed-request  # says: it lacks 'messages'
    what: *what
    why: *why
    fixtures: {llm: {model: {turns: [{say: a}]}}}
    how: [{request: "POST ${{ fixtures.llm.url }}/v1/messages", with: {model: m}, save: reply}]
    oracle: *came

  - id: blocked-live-model-without-the-flag  # says: run with --live
    what: *what
    why: *why
    fixtures:
      real: {model: {turns: []}}
      llm: {model: {live: "${{ fixtures.real.url }}"}}
    how: *go
    oracle: *came
