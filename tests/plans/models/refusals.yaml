vars:
  unanswered:
    model: m
    messages:
      - {role: user, content: Time?}
      - {role: assistant, tool_calls: [{id: c, type: function, function: {name: clock, arguments: "{}"}}]}
      - {role: user, content: Well?}
  next: [{role: user, content: Sure?}]
flows:
  ask:
    params: [api, body]
    steps: [{request: "POST ${{ fixtures.llm.url }}/v1/${{ api }}", with: "${{ body }}", status: any, save: reply}]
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
  - id: failed-lost-thinking  # says: must be sent back with its `thinking` blocks
    <<: *case
    fixtures: {llm: {model: {turns: [{think: I need a clock., use_tool: clock}, {say: Noon.}]}}}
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
