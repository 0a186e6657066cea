// One timeline for a case: steps, fixture traffic, console, network and log, in the order of time.

const EVENTS_AT_ONCE = 300;

/** Resolves to the case's journals, log and files, or to nothing if its folder is gone. */
function loadTimeline(result) {
  return new Promise((resolve) => {
    const done = () => {
      resolve(script.timeline);
      script.remove();
    };
    const script = h("script", { src: fileUrl(result, "timeline.js"), charset: "utf-8", onload: done, onerror: done });
    document.head.append(script);
  });
}

/**
 * The selected time of a case, in seconds since the epoch. `seek(time, by)` selects one, and `follow(listener)` hears
 * `(time, by)` of each seek, so that a part can tell its own from the others'. The timeline marks the event at that time.
 */
function newPlayhead() {
  const listeners = [];
  return {
    follow: (listener) => listeners.push(listener),
    seek: (time, by) => listeners.forEach((listener) => listener(time, by)),
  };
}

/** The index of the first event worth showing: a launch that went well is only noise. */
function afterLaunch(events) {
  const first = events.findIndex(({ tone, entry }) => tone === "steps" && entry.phase !== "prepare");
  return first < 0 || events.slice(0, first).some((event) => event.failure || severity(event)) ? 0 : first;
}

/** The card, and `reveal(failure or entry of steps.jsonl)`, which brings its row into view. */
function timelineCard(result, events, playhead) {
  const { failures } = result;
  for (const { cause } of failures.filter((failure) => failure.cause)) {
    const its = events.findLast((event) => event.tone !== "steps" && event.source === cause.source && event.time <= cause.time);
    if (its) its.isCause = true;
  }
  const start = Math.min(...[result.started, events.find((event) => event.time)?.time].filter(Boolean));
  const span = Math.max(result.seconds, (events.at(-1)?.time ?? start) - start, 0.001);
  const sources = [...Map.groupBy(events, (event) => event.source)];
  const filter = chips(sources.map(([name, own]) => [name, own.length, own[0].tone]), "source", refilter, remembered().sources);
  // Each of several apps has a lane: a column of its own, in which its events are marked.
  const byLane = Map.groupBy(events.filter((event) => event.lane), (event) => event.lane);
  const lanes = [...byLane.keys()];
  const laneFilter = chips(lanes.map((name) => [name, byLane.get(name).length, "steps"]), "lane", refilter, remembered().lanes);
  const list = h(`div.events${lanes.length ? ".laned" : ""}`, { testid: "timeline" });
  const moments = failures.map((failure) => ({ failure, time: failure.time || events.at(-1)?.time }));
  const all = [...events, ...moments].sort((a, b) => a.time - b.time);
  const rows = new Map();

  function refilter() {
    remember({ sources: [...filter.pressed], lanes: [...laneFilter.pressed] });
    show();
  }

  function momentRow({ failure, time }) {
    const attributes = { tone: "failed", testid: "moment", tabindex: -1 };
    return h("div.moment", attributes, clockAt(time, start), h("b", "failed here"), h("span.clamp", prose(failure.message)));
  }

  function rowOf(event) {
    const row = event.failure ? momentRow(event) : eventRow(event, { start, span, lanes, urlOf: filesOf(result) });
    (row.querySelector("summary") ?? row).addEventListener("click", () => select(event));
    rows.set(event, row);
    return row;
  }

  const passes = ({ failure, source, noise, lane }) =>
    failure || ((noise ? filter.pressed.has(source) : filter.shows(source)) && (!lane || laneFilter.shows(lane)));

  // A flood of events is shown a part at a time, starting with the part that leads to the failure.
  function show(from, to) {
    const shown = all.filter(passes);
    from = Math.max(0, from ?? Math.max(afterLaunch(shown), shown.findIndex((event) => event.failure) - EVENTS_AT_ONCE + 30));
    to ??= from + EVENTS_AT_ONCE;
    const more = (count, word, next, ...range) => {
      const onclick = () => {
        show(...range);
        focusOn(next);
      };
      return count > 0 && h("button.quiet.more", { type: "button", testid: word, onclick }, plural(count, `${word} event`));
    };
    rows.clear();
    const drawn = h(
      "div",
      more(from, "earlier", shown[from - 1], from - EVENTS_AT_ONCE, to),
      shown.slice(from, to).map(rowOf),
      more(shown.length - to, "later", shown[to], from, to + EVENTS_AT_ONCE),
    );
    list.replaceChildren(shown.length ? drawn : h("p.empty", "Nothing was recorded."));
  }

  const focusOn = (event) => (rows.get(event).querySelector("summary") ?? rows.get(event)).focus({ preventScroll: true });

  function markAsCurrent(event) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    rows.get(event)?.setAttribute("aria-current", "time");
  }

  function select(event) {
    markAsCurrent(event);
    playhead.seek(event.time, list);
  }

  function reveal(wanted) {
    const event = all.find(({ failure, entry }) => wanted === (failure ?? entry));
    if (!passes(event)) [filter, laneFilter].forEach((each) => each.clear());
    if (!rows.has(event)) show(all.filter(passes).indexOf(event) - 30);
    select(event);
    focusOn(event);
    rows.get(event).scrollIntoView({ block: "center" });
  }

  playhead.follow((time, by) => by === list || markAsCurrent([...rows.keys()].findLast((event) => event.time <= time)));
  show();
  filter.element.classList.add("end");
  const element = h("section.card", h("header.row.wide", h("h2", "Timeline"), laneFilter.element, filter.element), list);
  return { element, reveal };
}
