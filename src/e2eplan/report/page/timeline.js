// One timeline for a case: steps, screenshots, fixture traffic, console, network and log, in the order of time.

const EVENTS_AT_ONCE = 300;
const SOURCE_TONES = { steps: "steps", console: "console", network: "network", proxy: "network", messages: "network", native: "network" };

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

function parsedEntry(line) {
  try {
    return Object(JSON.parse(line));
  } catch {
    return { summary: line };
  }
}

function mergedEvents(result, timeline) {
  const events = [];
  const add = (source, tone, entries, lane) => {
    let time = result.started; // an entry without a time follows the one before it
    for (const entry of entries) {
      if (Number.isFinite(entry.time)) time = entry.time;
      events.push({ source, tone, time, entry, lane: tone === "steps" ? entry.app : lane });
    }
  };
  for (const [file, lines] of Object.entries(timeline.journals)) {
    const [, lane, name] = file.match(/^(?:apps\/([^/]+)\/)?(.*)\.jsonl$/);
    const tone = name.startsWith("fixtures/") ? "fixture" : (SOURCE_TONES[name] ?? "log");
    add(name.replace("fixtures/", ""), tone, lines.map(parsedEntry), lane);
  }
  const logLines = ([time, text]) => text.split("\n").filter((line) => line.trim()).map((summary) => ({ time, summary }));
  add("log", "log", timeline.log.flatMap(logLines));
  for (const [lane, log] of Object.entries(timeline.lanes)) add("log", "log", log.flatMap(logLines), lane);
  // A step is written when it ends, so a flow comes after its first step, with the same time.
  return events.sort((a, b) => a.time - b.time || (a.entry.depth ?? 99) - (b.entry.depth ?? 99));
}

const wentWrong = (entry) => entry.status === "failed" || entry.level === "error" || entry.status >= 400 || entry.failure;

/** The index of the first event worth showing: a launch that went well is only noise. */
function afterLaunch(events) {
  const first = events.findIndex(({ tone, entry }) => tone === "steps" && entry.phase !== "prepare");
  return first < 0 || events.slice(0, first).some(({ entry }) => !entry || wentWrong(entry)) ? 0 : first;
}

function timelineCard(result, timeline) {
  const events = mergedEvents(result, timeline);
  const start = Math.min(...[result.started, events.find((event) => event.time)?.time].filter(Boolean));
  const span = Math.max(result.seconds, (events.at(-1)?.time ?? start) - start, 0.001);
  const clock = (time) => h("span.time", time ? `${(time - start).toFixed(3)}s` : "");
  const sources = [...Map.groupBy(events, (event) => event.source)];
  const filter = chips(sources.map(([name, own]) => [name, own.length, own[0].tone]), "source", () => show());
  // Each of several apps has a lane: a column of its own, in which its events are marked.
  const byLane = Map.groupBy(events.filter((event) => event.lane), (event) => event.lane);
  const lanes = [...byLane.keys()];
  const laneFilter = chips(lanes.map((name) => [name, byLane.get(name).length, "steps"]), "lane", () => show());
  const laneCells = (own) =>
    lanes.length > 0 &&
    h("span.lanes", lanes.map((name) => (name === own ? h("b", { testid: "event-lane", title: name }, name) : h("i"))));
  const list = h(`div.events${lanes.length ? ".laned" : ""}`, { testid: "timeline" });
  const moment = result.failure && { time: result.failure.time || events.at(-1)?.time };

  function momentRow() {
    const message = h("span.mono.clamp", result.failure.message);
    return h("div.moment", { tone: "failed", testid: "moment" }, clock(moment.time), h("b", "failed here"), message);
  }

  function eventRow({ source, tone, time, entry, lane }) {
    const seconds = (entry.ms ?? 0) / 1000;
    const percent = (part) => `${Math.max(0, Math.min(97, (100 * part) / span))}%`;
    const indent = { paddingLeft: `${Math.min(entry.depth ?? 0, 8) * 16}px` };
    const summary = h(
      "summary",
      clock(time),
      laneCells(lane),
      h("span.source", { testid: "event-source" }, tone === "steps" ? (entry.phase ?? "step") : source),
      h("span.what.mono", { testid: `event-${source}`, style: indent }, String(entry.summary ?? "").slice(0, 400)),
      h("span.time", seconds > 0 && duration(seconds)),
      h("span.track", h("i", { style: { left: percent(time - start), width: percent(seconds) } })),
    );
    const kind = wentWrong(entry) ? ".bad" : entry.status === "skipped" ? ".passed-over" : "";
    const row = h(`details.event${kind}`, { tone }, summary);
    row.addEventListener("toggle", () => row.append(eventDetail(entry)), { once: true });
    return [row, typeof entry.screenshot === "string" && picture(result, entry.screenshot, "Screenshot")];
  }

  // A flood of events is shown a part at a time, starting with the part that leads to the failure.
  function show(from, to) {
    const shown = events.filter((event) => filter.shows(event.source) && (!event.lane || laneFilter.shows(event.lane)));
    const failedAt = moment ? shown.findLastIndex((event) => event.time <= moment.time) + 1 : 0;
    if (moment) shown.splice(failedAt, 0, moment);
    from = Math.max(0, from ?? Math.max(afterLaunch(shown), failedAt - EVENTS_AT_ONCE + 30));
    to ??= from + EVENTS_AT_ONCE;
    const more = (count, word, onclick) =>
      count > 0 && h("button.quiet.more", { type: "button", testid: word, onclick }, `${count} ${word} events`);
    const rows = h(
      "div",
      more(from, "earlier", () => show(from - EVENTS_AT_ONCE, to)),
      shown.slice(from, to).map((event) => (event === moment ? momentRow() : eventRow(event))),
      more(shown.length - to, "later", () => show(from, to + EVENTS_AT_ONCE)),
    );
    list.replaceChildren(shown.length ? rows : h("p.empty", "Nothing was recorded."));
  }

  show();
  filter.element.classList.add("end");
  return h("section.card", h("header.row.wide", h("h2", "Timeline"), laneFilter.element, filter.element), list);
}

function eventDetail({ time, summary, depth, ...rest }) {
  const fields = Object.keys(rest).length ? JSON.stringify(rest, null, 2) : "";
  return h("pre.code", { testid: "event-detail" }, [summary, fields].filter(Boolean).join("\n"));
}
