title: Two people who share one service
watches: [../fixtures/workbench/**]
env: {WORKBENCH_SITES_URL: "${{ fixtures.upstream.url }}"}

apps:
  alice: workbench
  bob: workbench

fixtures:
  upstream:
    http:
      state: {collaborators: []}
      routes:
        GET /projects:
          json: [{id: shop, name: Shop, kind: site}]
        GET /projects/shop/settings:
          json: {variables: [], members: [], collaborators: "${{ state.collaborators }}"}
        POST /projects/shop/collaborators:
          status: 201
          set: {collaborators: "${{ state.collaborators + [request.json.name] }}"}
  llm:
    model: {turns: []}

prepare:
  - each: [alice, bob]
    do: [{use: configure-codex, with: {mcp_servers: {}}, app: "${{ item }}"}]

flows:
  open-collaborators:
    steps:
      - click: open-sites
      - click: site-menu
      - click: site-menu-collaborators

cases:
  - id: share-a-site
    requirements: [WB-TEAM-001]
    what: Alice adds a collaborator to a site, and Bob sees it in his own copy of the app.
    why: A change that is only in one person's app looks just the same to that person.
    how:
      - {use: choose-mode, with: {mode: workspace}}
      - verify: mode-is-personal
      - use: open-collaborators
      - {fill: collaborator-name, with: reviewer}
      - click: collaborator-add
      - {texts: collaborator, equals: [reviewer]}
      - {use: open-collaborators, app: bob}
    oracle:
      - name: mode-is-personal
        that: Alice's new mode is hers alone.
        requirements: [WB-TEAM-001-AC2]
        expect:
          - {text: permission-mode, equals: Workspace, app: alice}
          - {text: permission-mode, equals: Read only, app: bob}
      - that: Bob sees the collaborator.
        requirements: [WB-TEAM-001-AC1]
        app: bob
        expect:
          - {texts: collaborator, equals: [reviewer]}
