title: A third party's MCP server, spoken to directly
tags: [agents]

app:
  stdio: ["${{ plan_dir }}/../../fixtures/third-party/node_modules/.bin/mcp-server-everything", stdio]

setup:
  - rpc: initialize
    with:
      protocolVersion: "2025-11-25"
      capabilities: {elicitation: {form: {}}}
      clientInfo: {name: e2e, version: "1"}
    within: 30s
  - notify: notifications/initialized

cases:
  - id: calls-a-tool
    what: A tool gives its result, and refuses arguments that its schema forbids.
    why: A model corrects itself only if a bad call comes back as a result that it can read.
    how:
      - {rpc: tools/call, with: {name: get-sum, arguments: {a: 2, b: 3}}, save: good}
      - {rpc: tools/call, with: {name: get-sum, arguments: {a: two}}, save: bad}
    oracle:
      - that: The sum is right.
        expect:
          - {expr: "good.content[0].text", equals: The sum of 2 and 3 is 5.}
      - that: The bad call is an error result.
        expect:
          - {expr: bad.isError, equals: true}

  - id: reports-progress
    what: A long call reports each of its steps, in order.
    why: Clients give up on a call that stays silent.
    how:
      - rpc: tools/call
        with:
          name: trigger-long-running-operation
          arguments: {duration: 0.2, steps: 2}
          _meta: {progressToken: job}
    oracle:
      - that: Both steps are reported under the caller's token.
        expect:
          - messages:
            pick: "[?method == 'notifications/progress'].params"
            equals: [{progressToken: job, progress: 1, total: 2}, {progressToken: job, progress: 2, total: 2}]

  - id: asks-the-user
    what: A tool asks the user a question, and uses the answer.
    why: A request from the server in the middle of a call is where simple servers deadlock.
    how:
      - {answer: elicitation/create, with: {action: accept, content: {name: Ada}}}
      - {rpc: tools/call, with: {name: trigger-elicitation-request, arguments: {}}, save: result}
    oracle:
      - that: The server asks once.
        expect:
          - {messages: , pick: "[?method == 'elicitation/create']", length: 1}
      - that: The result holds the answer.
        expect:
          - {expr: result.content, pick: "[].text", some: {contains: "Name: Ada"}}
