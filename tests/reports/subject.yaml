# The run that the reports are made from. Its text is what must not become markup or a command.
app: {electron: app}
vars:
  hostile: "[red]boo[/red] </script><script>boo()</script> <img src=x onerror=boo()> ]]> \e[31m\a\n::error::forged ``` 仅自己"
fixtures:
  upstream:
    http:
      routes:
        GET /members: {json: []}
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
    oracle: [{that: It is unchanged., expect: [{pixels: add, golden: add.png, within: 200ms}]}]
