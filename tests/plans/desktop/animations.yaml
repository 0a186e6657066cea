apps:
  fast: {electron: ../../samples/animated, animations: fast}
  real: {electron: ../../samples/animated, start: false}
cases:
  - id: passed-they-end-at-once
    what: Whatever takes a minute ends at once with its events, under a policy that allows no added style.
    why: Waiting for transitions is half of each click.
    how: [{click: go}, {click: open}]
    oracle:
      - that: Each kind has ended, in shadow roots, a frame and a new window too.
        expect:
          - each: [transitionrun transition, transitionstart transition, transitionend transition, animationstart animation,
                   animationend animation, animationend delayed, finished script, transitionend closed, transitionend declared,
                   frame transitionend transition, frame transitionend closed, window transitionend transition,
                   window animationend animation]
            as: event
            do: [{state: heard, contains: "${{ event }}"}]
      - that: A timeout that waits out an animation ends with it, and others keep their time.
        expect: [{state: "[order.slice(0, 2).sort(), order.slice(2)]", equals: [[inline, keyframes], [control, by chance]]}]
      - that: An endless one stands still where it can be seen, and goes on firing its events.
        expect:
          - {state: "endless.getAnimations()[0].playState", equals: paused}
          - {visible: endless, stays: 400ms}
          - {state: "heard.filter((it) => it === 'animationiteration endless').length > 1", equals: true}
      - that: What times a message keeps its time, and what the app has paused is left alone.
        expect:
          - {visible: toast}
          - {state: "[toast, countdown].map((it) => it.getAnimations()[0].playState)", equals: [running, running]}
          - {state: paused.playState, equals: paused}
  - id: failed-without-the-key  # says: transitionend transition
    what: By default a transition takes its time.
    why: The first case must not pass by itself.
    how: [{stop: fast}, {start: real}, {click: go}]
    oracle: [{that: It has ended., within: 500ms, expect: [{state: heard, contains: transitionend transition}]}]
