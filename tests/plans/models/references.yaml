flows:
  ask:
    params: [body]
    steps: [{request: "POST ${{ fixtures.llm.url }}/v1/responses", with: "${{ body }}", save: reply}]
cases:
  - id: passed-item-reference
    <<: &case
      what: A request names an earlier message by its id.
      why: The model reads that message, so the view must hold it too.
      fixtures: {llm: {model: {turns: [{say: Looking.}, {say: Done.}]}}}
      how:
        - {use: ask, with: {body: {model: m, input: Hello}}}
        - use: ask
          with:
            body:
              model: m
              input:
                - {role: user, content: Hello}
                - {type: item_reference, id: "${{ reply.json.output[0].id }}"}
                - {role: user, content: Go on}
      oracle:
        - that: The whole conversation is there.
          expect: [{fixture: llm, pick: "requests[1].messages[].text", equals: [Hello, Looking., Go on]}]
  - id: passed-previous-response
    <<: *case
    how:
      - {use: ask, with: {body: {model: m, input: Hello}}}
      - {use: ask, with: {body: {model: m, input: Go on, previous_response_id: "${{ reply.json.id }}"}}}
      - {fixture: llm, pick: "requests[1].json.input", equals: Go on}
  - id: passed-previous-stream
    <<: *case
    how:
      - {use: ask, with: {body: {model: m, input: Hello, stream: true}}}
      - {expr: "'resp_' ~ reply.body.split('\"resp_')[1].split('\"')[0]", save: named}
      - {use: ask, with: {body: {model: m, input: Go on, previous_response_id: "${{ named }}"}}}
  - id: passed-conversation
    <<: *case
    how:
      - {use: ask, with: {body: {model: m, input: Hello, conversation: conv_1}}}
      - {use: ask, with: {body: {model: m, input: Go on, conversation: {id: conv_1}}}}
  - id: failed-unknown-item  # says: never sent the `item_reference` msg_1
    <<: *case
    how: [{use: ask, with: {body: {model: m, input: [{type: item_reference, id: msg_1}]}}}]
  - id: failed-unknown-response  # says: never sent the `previous_response_id` resp_1
    <<: *case
    how: [{use: ask, with: {body: {model: m, input: Go on, previous_response_id: resp_1}}}]
