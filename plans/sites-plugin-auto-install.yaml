title: Sites, and the plugins that install themselves on first use
app: workbench
watches: [../fixtures/workbench/**]
env: {WORKBENCH_SITES_URL: "${{ fixtures.upstream.url }}"}

fixtures:
  upstream:
    http:
      state: {variables: [], members: [], collaborators: [], plugins: []}
      routes:
        GET /projects:
          json:
            - {id: prj_e2e_product, name: E2E Product Site, kind: site}
            - {id: prj_e2e_shop, name: E2E Shop, kind: mini-program}
        GET /projects/prj_e2e_product/settings:
          json:
            variables: ${{ state.variables }}
            members: ${{ state.members }}
            collaborators: ${{ state.collaborators }}
        POST /projects/prj_e2e_product/variables:
          status: 201
          set: {variables: "${{ state.variables + [request.json] }}"}
        PUT /projects/prj_e2e_product/members:
          set: {members: "${{ request.json.members }}"}
        POST /projects/prj_e2e_product/collaborators:
          status: 201
          set: {collaborators: "${{ state.collaborators + [request.json.name] }}"}
        DELETE /projects/prj_e2e_product/collaborators/{name}:
          set: {collaborators: "${{ state.collaborators | reject('eq', request.params.name) | list }}"}
        GET /plugins:
          json: ${{ state.plugins }}
        POST /plugins:
          status: 201
          set: {plugins: "${{ state.plugins + [request.json] }}"}
  llm:
    model: {turns: []}

prepare:
  - {use: configure-codex, with: {mcp_servers: {}}}

flows:
  open-settings:
    params: [section]
    steps:
      - click: {testid: site-menu, in: site-row-prj_e2e_product}
      - click: {testid: "site-menu-${{ section }}", in: site-row-prj_e2e_product}

  start-from:
    params: [entry, plugin, name, wish, installs]
    steps:
      - click: open-sites
      - {state: workbenchState(), save: before}
      - click: ${{ entry }}
      - {expr: "{'plugin': plugin, 'name': name, 'wish': wish, 'installs': installs}", save: wanted}
      - verify: identity
      - verify: chip
      - verify: draft
      - verify: install-count

cases:
  - id: site-settings
    requirements: [WB-SITE-001]
    what: Variables, members and collaborators are changed from the site's row menu.
    why: The screen can show a change that the service never got.
    how:
      - click: open-sites
      - {use: open-settings, with: {section: variables}}
      - {fill: variable-name, with: API_BASE}
      - {fill: variable-value, with: "https://api.example.test"}
      - click: variable-save
      - verify: variable
      - {use: open-settings, with: {section: members}}
      - {fill: members-input, with: "qa-team, design-team"}
      - click: members-save
      - verify: members
      - screenshot: members
      - {use: open-settings, with: {section: collaborators}}
      - {fill: collaborator-name, with: reviewer}
      - click: collaborator-add
      - verify: collaborator-added
      - click: collaborator-remove
    oracle:
      - name: variable
        that: The variable is shown and stored.
        requirements: [WB-SITE-001-AC1]
        expect:
          - {texts: variable, equals: ["API_BASE=https://api.example.test"]}
          - {fixture: upstream, pick: state.variables, equals: [{name: API_BASE, value: "https://api.example.test"}]}
      - name: members
        that: Members given in reverse order are shown and stored sorted.
        requirements: [WB-SITE-001-AC2]
        expect:
          - {texts: member, equals: [design-team, qa-team]}
          - {fixture: upstream, pick: state.members, equals: [design-team, qa-team]}
      - name: collaborator-added
        that: The collaborator is shown and stored.
        requirements: [WB-SITE-001-AC3]
        expect:
          - {texts: collaborator, equals: [reviewer]}
          - {fixture: upstream, pick: state.collaborators, equals: [reviewer]}
      - that: Once removed, the collaborator is gone from both.
        requirements: [WB-SITE-001-AC4]
        expect:
          - {text: site-settings, contains: Collaborators}
          - {count: collaborator, equals: 0}
          - {fixture: upstream, pick: state.collaborators, equals: []}

  - id: entries-open-a-draft
    requirements: [WB-SITE-002]
    what: Each of three entries opens a new task with a draft that mentions its plugin, which is installed once.
    why: A draft can look right while it sits in the old task, or names a plugin that Codex cannot find.
    fixtures:
      llm:
        model:
          turns: [{say: It is a product site.}]
    how:
      - {use: send, with: {prompt: What is in this project?}}
      - {text: reply, equals: It is a product site., within: 10s}
      - {text: task-status, equals: idle}
      - always: [{hidden: error-banner}]
        do:
          - use: start-from
            with:
              entry: {testid: site-continue, in: site-row-prj_e2e_product}
              plugin: wegent-sites
              name: Sites
              wish: Continue building E2E Product Site (prj_e2e_product)
              installs: [wegent-sites]
          - screenshot: draft
          - use: start-from
            with:
              entry: create-site
              plugin: wegent-sites
              name: Sites
              wish: Create a new site
              installs: [wegent-sites]
          - use: start-from
            with:
              entry: create-mini-program
              plugin: wegent-mini-program
              name: Mini Program
              wish: Create a new mini program
              installs: [wegent-sites, wegent-mini-program]
    oracle:
      - name: identity
        that: The entry opens a new, empty task in the same project, and starts nothing.
        requirements: [WB-SITE-002-AC1]
        hint: Whether the entry makes a new task, or only puts its draft in the open one.
        expect:
          - visible: welcome
          - state: workbenchState()
            like: {chatKey: "${{ before.chatKey + 1 }}", project: "${{ before.project }}", runningTasks: 0}
          - {state: workbenchState().scopeKey, not: {equals: "${{ before.scopeKey }}"}}
      - name: chip
        that: The chip carries the plugin's technical id.
        requirements: [WB-SITE-002-AC2]
        hint: Whether the chip's attribute is given the plugin's id or its display name.
        expect:
          - attributes: {testid: plugin-chip, in: composer}
            like: {data-plugin-id: "${{ wanted.plugin }}", data-market: wegent}
      - name: draft
        that: The draft is right in full, on screen and as Markdown.
        requirements: [WB-SITE-002-AC3]
        expect:
          - {text: composer, equals: "${{ wanted.name }} ${{ wanted.wish }}"}
          - state: workbenchState().draft
            equals: "[$${{ wanted.name }}](plugin://${{ wanted.plugin }}@wegent) ${{ wanted.wish }}"
      - name: install-count
        that: A plugin is installed on its first use only.
        requirements: [WB-SITE-002-AC4]
        hint: How the app decides that a plugin is already installed.
        expect:
          - fixture: upstream
            pick: requests[?method=='POST' && path=='/plugins'].json.id
            equals: ${{ wanted.installs }}

  - id: failed-install-is-reported
    requirements: [WB-SITE-002]
    what: When the service cannot install the plugin, the app says so and stays where it is.
    why: A draft that mentions a missing plugin fails much later, and far from its cause.
    fixtures:
      upstream:
        http:
          routes:
            GET /projects: {json: []}
            GET /plugins: {json: []}
            POST /plugins: {status: 503}
    how:
      - click: open-sites
      - click: create-site
    oracle:
      - that: The banner names the failure, and no draft opens.
        requirements: [WB-SITE-002-AC5]
        expect:
          - {text: error-banner, contains: "503"}
          - {text: title, equals: Sites}
