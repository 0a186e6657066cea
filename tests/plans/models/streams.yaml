flows:
  ask:
    params: [stream]
    steps:
      - request: POST ${{ fixtures.llm.url }}/v1/messages
        with: {model: m, stream: "${{ stream }}", messages: [{role: user, content: Hi}]}
        status: any
        save: reply
cases:
  - id: passed-many-pieces
    <<: &case
      what: A reply is streamed.
      why: Apps break on what the vendors really send.
      how: [{use: ask, with: {stream: true}}]
    fixtures: {llm: {model: {turns: &turns [{say: Once upon, use_tool: {name: note, arguments: {text: oat milk}}}]}}}
    oracle:
      - that: Text and arguments are cut, among empty events.
        expect: [{expr: reply.body, contains: ['"text": " upon"', '"partial_json": "oat"', '"partial_json": ""', "event: ping"]}]
  - id: passed-whole
    <<: *case
    fixtures: {llm: {model: {chunks: whole, turns: *turns}}}
    oracle:
      - that: Each is one piece.
        expect: [{expr: reply.body, contains: [Once upon, oat milk], not: {contains: ping}}]
  - id: passed-error-in-the-stream
    <<: *case
    fixtures: &overloaded {llm: {model: {turns: [{say: [Once, {status: 529, error: Busy}]}]}}}
    oracle:
      - that: The stream begins well, and ends in the error.
        expect:
          - {expr: reply.body, contains: [Once, "event: error", overloaded_error, Busy], not: {contains: message_stop}}
          - {fixture: llm, pick: "requests[0]", like: {status: 200, reply: {stop: failed}}}
  - id: passed-error-without-a-stream
    <<: *case
    fixtures: *overloaded
    how: [{use: ask, with: {stream: false}}]
    oracle: [{that: It is the status., expect: [{expr: reply, like: {status: 529, json: {error: {message: Busy}}}}]}]
  - id: passed-pause-in-the-arguments
    <<: *case
    fixtures:
      llm:
        model:
          turns:
            - use_tool: {name: note, arguments: &long {text: buy oat milk}, pause: {hold: rest}}
            - use_tool: {name: note, arguments: *long, pause: {hold: rest}}
            - use_tool: {name: note, arguments: *long, pause: {drop: true}}
    how:
      - python: files/handlers.py:listen
        with: {url: &url "${{ fixtures.llm.url }}/v1/responses", until: &half '{"text": "buy'}
        equals: {text: *half, end: hung up}
      - {fixture: llm, pick: "requests[0]", like: {cancelled: true, reply: null}}
      - release: rest
      - {python: "files/handlers.py:listen", with: {url: *url}, equals: {text: '{"text": "buy oat milk"}', end: complete}}
      - {python: "files/handlers.py:listen", with: {url: *url}, equals: {text: *half, end: dropped}}
    oracle: [{that: Only the first client hung up., expect: [{fixture: llm, pick: "requests[].cancelled", equals: [true, false, false]}]}]
  - id: failed-pieces-not-joined  # says: in request 2, the call of `note` has lost the arguments that the model streamed
    <<: *case
    fixtures: {llm: {model: {turns: [{use_tool: {name: note, arguments: *long}}, {say: Noted.}]}}}
    how:
      - {request: "POST ${{ fixtures.llm.url }}/v1/responses", with: {model: m, stream: true, input: Go}}
      - {fixture: llm, pick: "requests[0].reply.calls[0].call_id", save: id}
      - request: POST ${{ fixtures.llm.url }}/v1/responses
        with:
          input:
            - {type: function_call, call_id: "${{ id }}", name: note, arguments: '"}'}
            - {type: function_call_output, call_id: "${{ id }}", output: Done.}
    oracle: [{that: Both are answered., expect: [{fixture: llm, pick: "requests[].status", equals: [200, 200]}]}]
