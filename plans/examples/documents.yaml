# The real Codex edits a Word and an Excel file with python-docx and openpyxl. Only its model is scripted.
title: An agent changes one price in two documents
tags: [example, agents]

vars:
  codex: ../../fixtures/workbench/node_modules/.bin/codex
  python: ../../.venv/bin/python

fixtures:
  llm:
    model:
      turns:
        - when: {user: {contains: price of tea}}
          use_tool:
            name: exec_command
            arguments: {cmd: "'${{ plan_dir }}/${{ vars.python }}' raise_price.py", yield_time_ms: 30000}
        - when: {tool_output: {contains: Saved both files.}}
          say: Tea now costs 14 euros.

cases:
  - id: raises-a-price
    what: The agent changes the price of tea in an offer and in a price list.
    why: An edit that loses the rest of a document, or turns a formula into a number, looks like a success in the chat.
    prepare:
      - write: offer.docx
        with:
          paragraphs: [Dear Ada, A box of tea costs 12 euros., Delivery is free.]
          tables: [[[Item, Price], [Tea, 12], [Coffee, 9]]]
      - write: prices.xlsx
        with: {sheets: {Prices: [[Item, Price], [Tea, 12], [Coffee, 9], [Sum, {formula: "SUM(B2:B3)"}]]}}
      - {copy: documents/raise_price.py, to: raise_price.py}
      - {use: configure-codex, with: {mcp_servers: {}}}
    how:
      - {run: ["${{ plan_dir }}/${{ vars.python }}", -c, "import docx, openpyxl"], exits: [0, 1], within: 30s, save: libraries}
      - {skip: This Python lacks python-docx or openpyxl., if: libraries.exit_code != 0}
      - run: ["${{ plan_dir }}/${{ vars.codex }}", exec, --skip-git-repo-check, --sandbox=workspace-write, Raise the price of tea to 14 euros.]
        within: 60s
        save: done
    oracle:
      # These two are soft, so that one run tells of each format that is broken.
      - that: The Word file has the new price, and the rest as it was.
        soft: true
        expect:
          - {file: offer.docx, as: document, pick: paragraphs, equals: [Dear Ada, A box of tea costs 14 euros., Delivery is free.]}
          - {file: offer.docx, as: document, pick: "tables[0]", equals: [[Item, Price], [Tea, "14"], [Coffee, "9"]]}
          - {file: offer.docx, as: document, pick: text, not: {contains: "12"}}
      - that: The Excel file has the new price, and its sum is still a formula.
        soft: true
        expect:
          - file: prices.xlsx
            as: document
            pick: sheets.Prices
            equals: [[Item, Price], [Tea, 14], [Coffee, 9], [Sum, {formula: "SUM(B2:B3)"}]]
      - that: The agent reports the change.
        expect:
          - {expr: done.stdout, contains: Tea now costs 14 euros.}
