# report.html in Chromium, opened from disk after its folder was zipped and moved.
app: {web: "${{ vars.report }}"}
session: shared
vars: {report: "", big_report: "", merged: "", unfinished: ""}

flows:
  open:
    params: [at]
    steps:
      - goto: about:blank
        within: 30s
      - goto: "${{ vars.report }}#${{ at }}"
        within: 30s

cases:
  - id: passed-filters
    what: The list of cases is narrowed by verdict and by words.
    why: A large run is read through its filters.
    how:
      - {use: open, with: {at: ""}}
      - {text: headline, equals: 4 of 13 cases failed}
      - {count: {css: "[data-testid=case]:not([hidden])"}, equals: 13}
      - click: verdict-failed
      - {texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [shows-text, compares-pixels, is-refused, cannot-start]}
      - {fill: search, with: R-1}
      - {texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [shows-text], note: R-10 is another.}
      - {fill: search, with: unplanned kept}
      - {texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [is-refused], note: A failure and a claim.}
      - {fill: search, with: "position: inset"}
      - {texts: {css: "[data-testid=case]:not([hidden]) .name"}, equals: [compares-pixels], note: Words of a step.}
      - {fill: search, with: r-1-ac2 文字}
      - reload:
        within: 30s
    oracle:
      - that: One case is left, also after a reload.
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
          - {text: {css: .command code, has_text: show-trace}, matches: "show-trace '(/|[A-Z]:|http).*/trace.zip'$"}
      - that: One timeline holds every source, in the order of time, with the failing moment after the claim.
        expect:
          - text: timeline
            matches: GET /members.*Take a screenshot.*<img src=x onerror=boo\(\)>.*calm.*failed here
          - {texts: event-source, contains: [prepare, how, oracle, upstream, console, log]}
          - {texts: event-log, some: {contains: <script>boo()</script>}, not: {some: {matches: "dbus|DevTools listening"}}}
          - visible: source-chromium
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
          - {text: headline, contains: 1 of 4 verified}
          - {text: status-of-R-1-AC1, equals: verified}
          - {text: status-of-R-1-AC2, equals: failing}
          - {text: status-of-R-2, equals: uncovered}
          - {texts: requirement, some: {contains: <script>boo()</script>}}
      - that: A tile and its chip count the same.
        expect: [{text: {css: b, in: count-failing}, equals: 2}, {text: {css: b, in: status-failing}, equals: 2}]

  - id: passed-goes-to-a-claim-and-back
    what: A criterion leads to its claim, and Back returns to the list as it was.
    why: A reviewer goes through the criteria one by one.
    how:
      - resize: [1280, 300]
      - click: status-failing
      - scroll: {testid: covered-by, text: subject/shows-text}
      - {state: scrollY, gt: 0}
      - click: {testid: covered-by, text: subject/shows-text}
      - verify: at-the-claim
      - eval: history.back()
    oracle:
      - name: at-the-claim
        that: The claim is in view and has the focus, under a title of its own.
        expect:
          - focused: claim-failed
          - {box: claim-failed, pick: y, gt: 48, lt: 100}
          - {state: document.title, equals: "shows-text: failed · e2e"}
      - that: The filter and the place are kept.
        expect:
          - {attributes: status-failing, like: {aria-pressed: "true"}}
          - hidden: status-of-R-2
          - {state: scrollY, gt: 0}

  - id: passed-switches-theme
    what: The page can be light or dark.
    why: It is read at night too.
    how:
      - resize: [1280, 720]
      - {style: {css: body}, pick: '"background-color"', save: before}
      - click: theme
      - reload:
        within: 30s
      - visible: theme
    oracle:
      - that: The background changes, and a reload keeps it.
        expect: [{style: {css: body}, pick: '"background-color"', not: {equals: "${{ before }}"}}]

  - id: passed-reads-as-a-story
    what: A case that passed shows its steps in words, and each claim's checks, values and picture.
    why: A reviewer knows no YAML.
    how: [{use: open, with: {at: case=subject/tells-its-story}}]
    oracle:
      - that: The steps are sentences, and one that was left out says why.
        expect:
          - {text: {css: code, in: what}, equals: Add}
          - texts: step-words
            contains: [Click the button “Add”, "Claim: Both rows are there.", Fill note with the secret REPORT_TOKEN]
          - {text: step-left-out, contains: [Click locked, its condition platform == 'beos' did not hold]}
      - that: A claim lists what it checked and saw.
        expect:
          - {text: {testid: check-held, nth: 0}, matches: 'count reads “1”.*"1"'}
          - {text: check-skipped, contains: [add is absent or hidden, Left out]}
          - {text: claim-manual, contains: Only a person can tell.}
      - that: Each claim that was judged has a picture, or says why not.
        expect: [{count: {css: ".claim img, .claim [data-testid=no-picture]"}, equals: 6}]

  - id: passed-shows-what-did-not-run
    what: A failed case shows the steps that it did not reach, and leads to the cause in its timeline.
    why: What a case did not do is part of its result.
    how: [{use: open, with: {at: case=host/is-refused}}, {click: source-steps}, {click: {testid: locate, nth: -1}}, {verify: located}, {click: source-steps}]
    oracle:
      - {name: located, that: The failure's moment has the focus., expect: [{focused: {testid: moment, nth: -1}}]}
      - that: The rest of the flow and of the case is there, and so are the checks that were not made.
        expect:
          - {texts: {testid: step-words, in: step-not-run}, contains: [Write “asked” to the file note.txt, Delete a.txt]}
          - {texts: check-unjudged, equals: [The file b.txt does not exist, The file note.txt is “asked”]}
      - that: Only the request that was refused is red, and not the planned 429.
        expect: [{text: {css: ".bad [data-testid=event-api]"}, contains: [the cause, /unplanned]}]
      - that: Only text that should not be there is marked.
        expect:
          - {texts: demand, equals: [Expected not to contain, Expected to contain]}
          - {texts: {css: .failure mark}, equals: [two]}

  - id: passed-shows-each-verdict
    what: A case of any verdict has its steps, and says how it ended.
    why: Those that did not run are reviewed too.
    how:
      - each:
          - [host/later, todo, Do it., not automated yet]
          - [host/not-here, skipped, Write “a” to the file a.txt, It needs a printer.]
          - [host/by-hand, manual, Write “a” to the file a.txt, It needs an ear.]
          - [host/lacks-a-key, blocked, the secret REPORT_UNSET, is not set]
          - [host/prints-bytes, known, Run the command, It is <b>known</b>.]
          - [terminal/shows-a-screen, passed, screen contains “Ready”, The screen at that moment]
          - [broken/cannot-start, failed, Call ping, The app's last output]
        do:
          - eval: location.hash = "case=${{ item[0] }}"
          - {text: verdict, equals: "${{ item[1] }}"}
          - {text: how, contains: "${{ item[2] }}"}
          - {state: "document.querySelector('main').textContent", contains: "${{ item[3] }}"}
      - {text: log-tail, equals: settings.json is missing}
      - sometime: {text: copy, one_of: [Copied, Selected]}
        do:
          - eval: new MutationObserver(() => (window.changes += 1)).observe(document.querySelector('[data-testid=copy]'), {childList:true}); window.changes = 0
          - click: copy
          - {state: changes, equals: 2}
      - {text: copy, equals: Copy}
      - eval: location.hash = "case=host/gone"
    oracle:
      - {that: A link to a case that is not in the run says so., expect: [{text: no-such-case, contains: host/gone}]}

  - id: passed-by-keyboard
    what: The list, a case and its pictures are reached with keys alone.
    why: Not everyone has a mouse.
    how:
      - {use: open, with: {at: ""}}
      - visible: headline
      - press: Tab
      - {box: skip, pick: y, gte: 0}
      - press: Enter
      - focused: {css: main}
      - press: Shift+Tab
      - press: ArrowDown
      - press: Enter
      - {text: headline, contains: compares-pixels}
      - focused: {css: main}
      - each: [the last try, the first try, the timeline, the first picture]
        do: [{press: Tab}]
      - {style: {css: "figure a:focus-visible"}, like: {outline-style: solid, outline-offset: 2px}}
      - press: Enter
      - visible: enlarged
      - press: Escape
      - {count: enlarged, equals: 0}
      - press: Enter
      - visible: enlarged
      - eval: history.back()
      - {count: enlarged, equals: 0}
      - eval: history.forward()
      - visible: {testid: picture, nth: 0}
      - press: PageDown
    oracle: [{that: The case scrolls., expect: [{state: scrollY, gt: 300}]}]

  - id: passed-on-a-phone
    what: At 390 pixels the list is a page of its own, and a case opens at its top.
    why: Reports are read on phones.
    how:
      - resize: [390, 500]
      - click: tab-Cases
      - click: {testid: case, has_text: is-refused}
      - {text: headline, contains: is-refused}
    oracle:
      - that: The case has the whole width, and so have the words of an event.
        expect:
          - hidden: search
          - {state: "[scrollY, document.documentElement.scrollWidth <= innerWidth]", equals: [0, true]}
          - {box: {testid: event-api, nth: 0}, pick: width, gt: 300}

  - id: passed-reads-released-shards
    what: Merged shards of the first release read well, and a run that did not finish says so.
    why: Stored evidence must still open.
    how:
      - resize: [1280, 720]
      - goto: ${{ vars.merged }}#case=verdicts/failed-sorted
        within: 30s
      - {count: case, equals: 6}
      - {text: how, contains: "use: jot"}
      - {text: demand, equals: Expected to match the pattern}
      - {text: claim-failed, contains: Milk is first.}
      - {console: , pick: "[?level == 'error']", equals: []}
      - goto: ${{ vars.unfinished }}
        within: 30s
    oracle:
      - that: It is not green.
        expect: [{text: headline, equals: The run did not finish}, {text: unfinished, contains: no result for 5 cases}]

  - id: passed-holds-a-large-run
    what: With 1,000 cases and a flooded log, a case is found and its timeline opens at the failure.
    why: A page that draws everything at once stalls.
    how:
      - goto: ${{ vars.big_report }}
        within: 30s
      - {count: case, equals: 1000}
      - {fill: search, with: case-999}
      - click: {testid: case, has_text: case-999, visible: true}
    oracle:
      - that: Only the events near the failure are drawn.
        expect: [{visible: moment}, {visible: earlier}, {count: event-source, lte: 300}]
