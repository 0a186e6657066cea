fixtures:
  sites:
    mcp:
      tools:
        confirm:
          description: Ask who may open the site
          elicit:
            message: 请选择访问范围
            schema:
              type: object
              required: [audience]
              properties:
                audience: {type: string, enum: [all, owner], enumNames: [所有人, 仅自己]}
          result:
            accept: "ACCEPTED:${{ answer.audience }}"
            decline: DECLINED
flows:
  call-tool:
    params: [reply]
    steps:
      - run: "${{ ['python3', plan_dir ~ '/../../samples/tools/mcp_client.py', 'confirm', reply, fixtures.sites.command] + fixtures.sites.args }}"
        save: client
cases:
  - id: passed-form-accepted
    what: A client's answer reaches the tool and the journal.
    why: The journal is the receipt.
    how:
      - use: call-tool
        with: {reply: '{"action": "accept", "content": {"audience": "owner"}}'}
    oracle:
      - that: The form went out with its labels, and the answer came back whole.
        expect:
          - {expr: client.stderr, contains: [enumNames, 仅自己]}
          - {expr: client.stdout, equals: "ACCEPTED:owner"}
          - fixture: sites
            pick: elicitations[].result
            equals: [{action: accept, content: {audience: owner}}]

  - id: failed-form-declined  # says: decline
    what: A declined form fails a claim that it was accepted.
    why: This is the regression that the fixture exists to catch.
    how:
      - use: call-tool
        with: {reply: '{"action": "decline"}'}
    oracle:
      - that: The form was accepted.
        expect:
          - fixture: sites
            pick: elicitations[].result.action
            equals: [accept]
            within: 300ms
