apps:
  fast: {electron: ../../samples/animated, animations: fast}
  real: {electron: ../../samples/animated, start: false}
cases:
  - id: passed-they-end-at-once
    what: Short transitions end at once with their events, under a policy that allows no added style.
    why: Waiting for transitions is half of each click.
    how: [{click: go}, {state: heard, contains: animationend long}, {click: open}]
    oracle:
      - that: Each kind is cut short, in shadow roots, a frame and a new window too.
        expect:
          - each: [cut transition, transitionrun transition, transitionstart transition, transitionend transition, cut animation,
                   animationstart animation, animationend animation, cut delayed, cut script, finished script, cut closed,
                   cut declared, frame cut transition, frame cut closed, window cut transition, window cut animation]
            as: event
            do: [{state: heard, contains: "${{ event }}"}]
      - that: Only the timeouts that wait out an animation fire early.
        expect: [{state: "[...order].sort()", equals: [inline, keyframes]}]
      - that: What may time a message keeps its time, and what the app has paused is left alone.
        expect:
          - {state: "heard.filter((it) => /^cut (long|flashes|lingers|alert)/.test(it)).length", equals: 0}
          - {state: paused.playState, equals: paused}
  - id: passed-what-races-them-comes-first
    what: A call, a late listener, a debounce and a short press each begin together with an animation.
    why: A setting for speed must not change what the app does.
    how:
      - {click: load}
      - {state: order, contains: loaded}
      - {click: late}
      - {state: order, contains: faded}
      - {type: search, with: abcdefghijklmnop}
      - {state: order, contains: searched}
      - {drag: hold, by: [3, 0]}
    oracle:
      - that: Each has gone as it does in real time.
        expect:
          - {state: order, equals: [loaded, faded, searched]}
          - {state: "heard.includes('cut animation') && heard.includes('cut fades')", equals: true}
          - {state: heard, not: {contains: cut hold}}
  - id: failed-after-a-cut  # says: try `animations: real`
    what: The plan wants to see an animation under way.
    why: The failure must name the setting.
    how: [{click: go}, {state: heard, contains: transitionend transition}]
    oracle: [{that: It is not cut short., within: 500ms, expect: [{state: heard, not: {contains: cut transition}}]}]
  - id: failed-without-the-key  # says: cut transition
    what: By default a transition takes its time.
    why: The first case must not pass by itself.
    how: [{stop: fast}, {start: real}, {click: go}]
    oracle: [{that: It is cut short., within: 500ms, expect: [{state: heard, contains: cut transition}]}]
