vars:
  hello: {contents: {parts: {text: Hello}}, system_instruction: {parts: {text: Be brief.}}}
  chat: {model: m, messages: [{role: user, content: Hello}]}
cases:
  - id: passed-gemini-stream-as-an-array
    <<: &case
      what: A request in one of the APIs' less common forms.
      why: Apps use them all.
      fixtures: {llm: {model: {turns: [{say: [One, " more"]}]}}}
      oracle: [{that: It is answered., expect: [{fixture: llm, pick: "requests[].status", equals: [200]}]}]
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/projects/p/locations/l/publishers/google/models/pro:streamGenerateContent
        with: ${{ vars.hello }}
        pick: json[].candidates[0].content.parts[0].text
        equals: [One, " more", ""]
      - {fixture: llm, pick: "requests[0]", like: {model: pro, stream: true, system: Be brief., user: Hello}}
  - id: passed-ollama-streams-unless-told-not-to
    <<: *case
    how:
      - {request: "POST ${{ fixtures.llm.url }}/api/chat", with: "${{ vars.chat }}", save: reply}
      - {expr: "reply.headers['content-type']", equals: application/x-ndjson}
      - {expr: reply.body.splitlines(), length: 3}
  - id: passed-stored-response-is-fetched
    <<: *case
    how:
      - {request: "POST ${{ fixtures.llm.url }}/v1/responses", with: {model: m, input: Hello}, save: made}
      - {request: "GET ${{ fixtures.llm.url }}/v1/responses/${{ made.json.id }}", pick: json, equals: "${{ made.json }}"}
  - id: passed-lists-of-models
    <<: *case
    fixtures: {llm: {model: {models: [a, b/c]}}}
    how:
      - {request: "GET ${{ fixtures.llm.url }}/v1/models", pick: "json.data[].id", equals: [a, b/c]}
      - {request: "GET ${{ fixtures.llm.url }}/v1/models/b/c", pick: json.id, equals: b/c}
      - {request: "GET ${{ fixtures.llm.url }}/v1/models/d", pick: status, equals: 404}
    oracle: [{that: They are side requests., expect: [{fixture: llm, pick: side_requests, length: 3}]}]
  - id: failed-embeddings-without-input  # says: cannot read POST /v1/embeddings: it lacks 'input'
    <<: *case
    how: [{request: "POST ${{ fixtures.llm.url }}/v1/embeddings", with: {model: m}}]
  - id: failed-embeddings-too-long  # says: the most is 8,388,608 in all
    <<: *case
    how: [{request: "POST ${{ fixtures.llm.url }}/v1/embeddings", with: {model: m, input: a, dimensions: 1000000000}}]
  - id: failed-gemini-without-contents  # says: it lacks 'contents'
    <<: *case
    how: [{request: "POST ${{ fixtures.llm.url }}/v1beta/models/m:generateContent", with: {}}]
  - id: failed-ollama-has-no-filter  # says: Ollama has no content filter
    <<: *case
    fixtures: {llm: {model: {turns: [{say: No, stop: filtered}]}}}
    how: [{request: "POST ${{ fixtures.llm.url }}/api/chat", with: "${{ vars.chat }}"}]
  - id: passed-search-that-is-a-plain-function
    <<: *case
    fixtures: {llm: {model: {turns: [{find_tool: translate}]}}}
    how:
      - request: POST ${{ fixtures.llm.url }}/v1/chat/completions
        with: {model: m, messages: [{role: user, content: Hi}], tools: [{type: function, function: {name: tool_search}}]}
        pick: json.choices[0].message.tool_calls[].function
        equals: [{name: tool_search, arguments: '{"query": "translate"}'}]
