app: {electron: ../../app}
vars: {depth: 1}
secrets: [TOKEN]
fixtures:
  api:
    http:
      routes:
        GET /a: {hold: slow}  # error: no step releases the gate `slow`
        GET /b: {body: "${{ reqest.path }}"}  # error: did you mean `request`
  tools: {mcp: {tools: {publish_site: {result: done}}}}
  llm:
    model:
      turns: [{use_tool: publish_sight}]  # error: did you mean `publish_site`
  taped: {model: {cassette: lost.yaml}}  # error: there is no lost.yaml
flows:
  greet: {params: [who], steps: [{fill: note, with: "${{ who }}"}]}
  loop: {steps: [{use: loop}]}  # error: calls itself
cases:
  - id: a-case
    what: Names are checked in the order in which steps run.
    why: A typo found at run time costs a launch.
    prepare: [{click: add}]  # error: not up in `prepare`
    how:
      - {fill: note, with: "${{ later }}"}  # error: used before it is saved
      - {text: count, save: later}
      - {fill: note, with: "${{ later }} ${{ vars.dept }}"}  # error: did you mean `depth`
      - {fill: note, with: "${{ secrets.TOKN }}"}  # error: did you mean `token`
      - {fill: note, with: "${{ fixtures.apy.url }}"}  # error: did you mean `api`
      - {fill: note, with: "${{ fixtures.api.uri }}"}  # error: did you mean `url`
      - {fill: note, with: "${{ item }}"}  # error: unknown name `item`
      - {fill: note, with: "${{ 1 + }}"}  # error: bad expression
      - {fill: note, with: "${{ later | lenght }}"}  # error: did you mean `length`
      - {fill: note, with: "${{ later"}  # error: never closed
      - {click: add, if: nobody}  # error: unknown name `nobody`
      - {use: greet, with: {whom: x}}  # error: did you mean `who`
      - {use: greet}  # error: needs `who`
      - release: slwo  # error: unknown gate
      - rpc: ping  # error: needs a stdio or websocket app
    oracle:
      - that: The fixture was called.
        expect:
          - {fixture: tools, pick: "calls[].toool", length: 1}  # error: did you mean `tool`
          - {fixture: tools, pick: "calls[?argumnts].tool", length: 1}  # error: did you mean `arguments`
          - {fixture: tools, pick: calls.tool, length: 1}  # error: asked of a list
          - {fixture: tols, length: 1}  # error: did you mean `tools`
          - {file: a, same_as: lost.txt}  # error: there is no lost.txt
