vars:
  unanswered:
    model: m
    messages:
      - {role: user, content: Time?}
      - {role: assistant, tool_calls: [{id: c, type: function, function: {name: clock, arguments: "{}"}}]}
      - {role: user, content: Well?}
  sealed: [reasoning.encrypted_content]
  next: [{role: user, content: Sure?}]
flows:
  ask:
    params: [api, body]
    steps: [{request: "POST ${{ fixtures.llm.url }}/v1/${{ api }}", with: "${{ body }}", status: any, save: reply}]
  call:
    steps:
      - {use: ask, with: {api: responses, body: {model: m, input: Time?, store: false}}}
      - {expr: "reply.json.output[0]", save: thought}
      - {expr: "reply.json.output[1]", save: call}
  answer:
    params: [thoughts, include]
    steps:
      - use: ask
        with:
          api: responses
          body:
            store: false
            include: "${{ include }}"
            input: "${{ thoughts + [call, {'type': 'function_call_output', 'call_id': call.call_id, 'output': '12'}] }}"
cases:
  - id: failed-call-without-a-result  # says: refuses request 1 at messages[1]: An assistant message with 'tool_calls' must
    <<: &case
      what: The app sends a request that the vendor refuses.
      why: It is then broken for every user.
      fixtures: {llm: {model: {turns: [{say: Noon.}]}}}
      how: [{use: ask, with: {api: chat/completions, body: "${{ vars.unanswered }}"}}]
      oracle: [{that: It is answered., expect: [{expr: reply.status, equals: 200}]}]
  - id: passed-lenient
    <<: *case
    fixtures: {llm: {model: {lenient: true, turns: [{say: Noon.}]}}}
  - id: failed-stored-call-without-a-result  # says: refuses request 2 at input: No tool output found for function call
    <<: *case
    fixtures: {llm: {model: {turns: [{use_tool: clock}, {say: Noon.}]}}}
    how:
      - {use: ask, with: {api: responses, body: {model: m, input: Time?}}}
      - {use: ask, with: {api: responses, body: {model: m, input: Well?, previous_response_id: "${{ reply.json.id }}"}}}
  - id: failed-lost-reasoning  # says: was provided without its required 'reasoning' item
    <<: *case
    fixtures: &reasons {llm: {model: {turns: [{think: It is easy., say: Noon.}, {say: Surely.}]}}}
    how:
      - {use: ask, with: {api: responses, body: {model: m, input: Time?}}}
      - {use: ask, with: {api: responses, body: {model: m, input: "${{ reply.json.output[1:] + vars.next }}"}}}
  - id: passed-kept-reasoning
    <<: *case
    fixtures: *reasons
    how:
      - {use: ask, with: {api: responses, body: {model: m, input: Time?}}}
      - {use: ask, with: {api: responses, body: {model: m, input: "${{ reply.json.output + vars.next }}"}}}
  - id: passed-unstored-reasoning-kept
    <<: *case
    fixtures: &calls {llm: {model: {turns: [{think: I need a clock., use_tool: clock}, {say: Noon.}]}}}
    how: [{use: call}, {use: answer, with: {thoughts: ["${{ thought }}"], include: "${{ vars.sealed }}"}}]
  - id: passed-unstored-reasoning-not-wanted
    <<: *case
    fixtures: *calls
    how: [{use: call}, {use: answer, with: {thoughts: [], include: []}}]
  - id: failed-unstored-reasoning-lost  # says: a call must be sent back with the `reasoning` item that led to it
    <<: *case
    fixtures: *calls
    how: [{use: call}, {use: answer, with: {thoughts: [], include: "${{ vars.sealed }}"}}]
  - id: failed-unstored-reasoning-by-id  # says: Items are not persisted when `store` is set to false
    <<: *case
    fixtures: *calls
    how: [{use: call}, {use: answer, with: {thoughts: [{type: reasoning, id: "${{ thought.id }}"}], include: []}}]
  - id: failed-unstored-reasoning-changed  # says: could not be verified
    <<: *case
    fixtures: *calls
    how:
      - use: call
      - {use: answer, with: {thoughts: [{type: reasoning, id: "${{ thought.id }}", encrypted_content: x}], include: []}}
  - id: failed-unstored-reply-by-id  # says: refuses request 2 at previous_response_id: Previous response with id
    <<: *case
    fixtures: *reasons
    how:
      - {use: ask, with: {api: responses, body: {model: m, input: Time?, store: false}}}
      - {use: ask, with: {api: responses, body: {model: m, input: Sure?, previous_response_id: "${{ reply.json.id }}"}}}
  - id: failed-result-of-the-wrong-type  # says: `messages[0].content` has the wrong type: {"hour": 12}
    <<: *case
    how: [{use: ask, with: {api: chat/completions, body: {messages: [{role: tool, content: {hour: 12}}]}}}]
  - id: failed-lost-thinking  # says: must be sent back with its `thinking` blocks
    <<: *case
    fixtures: *calls
    how:
      - {use: ask, with: {api: messages, body: {model: m, messages: [{role: user, content: Time?}]}}}
      - use: ask
        with:
          api: messages
          body:
            thinking: {type: adaptive}
            messages:
              - {role: user, content: Time?}
              - {role: assistant, content: "${{ reply.json.content[1:] }}"}
              - {role: user, content: [{type: tool_result, tool_use_id: "${{ reply.json.content[1].id }}"}]}
