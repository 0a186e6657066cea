# report.html in Chromium, opened from disk after its folder was zipped and moved.
app: {web: "${{ vars.report }}"}
session: shared
vars: {report: "", big_report: ""}

flows:
  open:
    params: [at]
    steps:
      - goto: about:blank
      - goto: "${{ vars.report }}#${{ at }}"

cases:
  - id: passed-filters
    what: The list of cases is narrowed by verdict and by words.
    why: A large run is read through its filters.
    how:
      - {use: open, with: {at: ""}}
      - {text: headline, equals: 2 of 6 cases failed}
      - {count: {css: "[data-testid=case]:not([hidden])"}, equals: 6}
      - click: verdict-failed
      - {texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [shows-text, compares-pixels]}
      - {fill: search, with: r-1-ac2 文字}
    oracle:
      - that: One case is left.
        expect: [{texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [shows-text]}]

  - id: passed-explains-a-failure
    what: A failed case shows its claim, its hint, and expected beside actual.
    why: Nobody should need a rerun.
    how: [{click: {testid: case, has_text: shows-text}}, {click: earlier}]
    oracle:
      - that: The failure is explained.
        expect:
          - {text: what, equals: 应用打印的 <b>文字</b> 保持原样。}
          - {text: claim-failed, contains: [The status is <i>calm</i>., R-1-AC2]}
          - {text: hint, contains: "[bold]100%[/bold]"}
          - {text: source, contains: ["subject.yaml:", "equals: calm"]}
          - {text: expected, equals: '"calm"'}
          - {text: actual, contains: ["[red]boo[/red] </script><script>boo()</script>", 仅自己]}
          - visible: {testid: file, text: trace.zip}
      - that: One timeline holds every source, in the order of time, with the failing moment after the claim.
        expect:
          - text: timeline
            matches: GET /members.*screenshot.*<img src=x onerror=boo\(\)>.*calm.*failed here
          - {texts: event-source, contains: [prepare, how, oracle, upstream, console, log]}
          - {texts: event-log, some: {contains: <script>boo()</script>}}
      - that: The app's text made no element, and nothing was fetched.
        expect:
          - {count: {css: "main script, main i:not(:empty), img[src=x]"}, equals: 0}
          - {console: , pick: "[?level == 'error']", equals: []}

  - id: passed-opens-an-event
    what: The timeline is narrowed to one source, whose entry opens.
    why: The traffic often holds the cause.
    how: [{click: source-upstream}, {click: {testid: event-upstream, nth: 0}}]
    oracle:
      - that: Only its traffic is listed, with its fields.
        expect:
          - {texts: event-source, every: {equals: upstream}}
          - {text: event-detail, contains: '"method": "GET"'}

  - id: passed-shows-pictures
    what: A picture that differs is shown beside the expected one and their difference.
    why: Words cannot say how pixels differ.
    how: [{use: open, with: {at: case=subject/compares-pixels}}]
    oracle:
      - that: Each picture is loaded.
        expect:
          - state: "[...document.querySelectorAll('.failure img')].filter((each) => each.naturalWidth).map((each) => each.alt)"
            equals: [Expected, Actual, Difference, Screen at the failure]

  - id: passed-keeps-each-try
    what: A flaky case shows why its first try failed.
    why: That try is the only evidence of the flake.
    how:
      - {use: open, with: {at: case=host/fails-once}}
      - {text: verdict, equals: flaky}
      - click: {testid: try, nth: 0}
    oracle:
      - that: The first try's failure is shown.
        expect: [{text: verdict, equals: failed}, {text: actual, equals: '"x"'}, {visible: moment}]

  - id: passed-shows-coverage
    what: The requirements page gives each ID its status.
    why: Reviewers read coverage here.
    how: [{click: tab-Requirements}]
    oracle:
      - that: The statuses are those of the run.
        expect:
          - {text: headline, contains: 1 of 3 verified}
          - {text: status-of-R-1-AC1, equals: verified}
          - {text: status-of-R-1-AC2, equals: failing}
          - {text: status-of-R-2, equals: uncovered}
          - {texts: requirement, some: {contains: <script>boo()</script>}}

  - id: passed-switches-theme
    what: The page can be light or dark.
    why: It is read at night too.
    how:
      - {style: {css: body}, pick: '"background-color"', save: before}
      - click: theme
    oracle:
      - that: The background changes.
        expect: [{style: {css: body}, pick: '"background-color"', not: {equals: "${{ before }}"}}]

  - id: passed-holds-a-large-run
    what: With 1,000 cases and a flooded log, a case is found and its timeline opens at the failure.
    why: A page that draws everything at once stalls.
    how:
      - goto: ${{ vars.big_report }}
      - {count: case, equals: 1000}
      - {fill: search, with: case-999}
      - click: {testid: case, has_text: case-999}
    oracle:
      - that: Only the events near the failure are drawn.
        expect: [{visible: moment}, {visible: earlier}, {count: event-source, lte: 300}]
