# The run that the reports are made from. Its text is what must not become markup or a command.
app: {electron: app}
vars:
  hostile: "[red]boo[/red] </script><script>boo()</script> <img src=x onerror=boo()> ]]> \e[31m\a\n::error::forged ``` 仅自己"
fixtures:
  upstream:
    http:
      routes:
        GET /members: {json: []}
secrets: [REPORT_TOKEN]
flows:
  paint:
    params: [colour]
    steps: [{eval: "document.documentElement.style.background = '${{ colour }}'"}]
cases:
  - id: shows-text
    what: 应用打印的 <b>文字</b> 保持原样。
    why: Apps print markup and control characters.
    tags: [smoke]
    how:
      - request: GET ${{ fixtures.upstream.url }}/members
      - screenshot: before
      - eval: "[console.log, say, (text) => inMain('log', text)].forEach((show) => show(${{ vars.hostile | tojson }}))"
      - {log: , contains: forged}
    oracle:
      - that: The count is zero.
        expect: [{text: count, equals: "0"}]
      - that: The status is <i>calm</i>.
        requirements: [R-1-AC2]
        hint: "Look at [bold]100%[/bold], then:\n::warning::forged"
        expect: [{text: status, equals: calm, within: 200ms}]
  - id: compares-pixels
    what: A button looks as it did.
    why: A picture that differs is shown.
    how: [{eval: "byId('add').style = 'position: fixed; inset: 0; width: 40px; height: 20px'"}]
    oracle: [{that: It is unchanged., expect: [{pixels: add, golden: add.png, within: 1s}]}]
  - id: tells-its-story
    what: The `Add` button counts.
    why: A reviewer reads this.
    how:
      - {use: paint, with: {colour: red}}
      - click: {role: button, name: Add}
      - {click: locked, if: platform == 'beos'}
      - verify: red
      - {use: paint, with: {colour: blue}}
      - verify: blue
      - {fill: note, with: "${{ secrets.REPORT_TOKEN }}"}
      - verify: secret
      - {fill: note, with: ""}
      - click: child
      - {eval: "document.documentElement.style.background = 'lime'", window: {title: Child}}
      - verify: child
      - {use: paint, with: {colour: yellow}}
      - screenshot: end
    oracle:
      - name: red
        that: One click counts once.
        expect: [{text: count, equals: "1"}, {visible: add}, {hidden: add, if: "false"}]
      - {name: blue, that: Both rows are there., expect: [{texts: row, length: 2}]}
      - {name: secret, that: The note holds the token., expect: [{value: note, equals: "${{ secrets.REPORT_TOKEN }}"}]}
      - {name: child, that: The child is open., expect: [{state: document.title, window: {title: Child}, equals: Child}]}
      - {that: The status is idle., expect: [{text: status, equals: idle}]}
      - {that: Nothing else was asked for., expect: [{fixture: upstream, pick: requests, length: 0}]}
      - {that: It looks right., manual: Only a person can tell.}
