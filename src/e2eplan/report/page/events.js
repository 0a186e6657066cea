// Journals and logs as events, and an event as a row of a timeline. It needs only elements.js.

const SOURCE_TONES = { steps: "steps", console: "console", network: "network", proxy: "network", messages: "network", native: "network" };
// What Chromium prints on any machine without a desktop or a GPU, and under a debugger. It explains no failure.
const CHROMIUM_NOISE = [
  /^\[[\d:/.]+:(ERROR|WARNING):[^\]]*\b(dbus|bus\.cc|object_proxy\.cc|viz_main_impl\.cc|gpu_memory_buffer|vaapi_wrapper)/,
  /^(DevTools listening on|Debugger (listening on|attached|ending on)|For help, see: https:\/\/nodejs)/,
];

function parsedEntry(line) {
  try {
    return Object(JSON.parse(line));
  } catch {
    return { summary: line };
  }
}

/** `file` is a journal's path in a case's folder, such as `steps.jsonl`. The app's output is `log.jsonl`. */
function eventOf(file, entry, time = entry.time) {
  const [, folder, name] = file.match(/^(?:apps\/([^/]+)\/)?(.*)\.jsonl$/s);
  const tone = name.startsWith("fixtures/") ? "fixture" : (SOURCE_TONES[name] ?? "log");
  const noise = name === "log" && CHROMIUM_NOISE.some((pattern) => pattern.test(entry.summary));
  const source = noise ? "chromium" : name.replace("fixtures/", "");
  const isCause = name === "proxy" && entry.failure === "the network is closed";
  return { source, tone, time, entry, noise, isCause, lane: tone === "steps" ? entry.app : folder };
}

/** All that `timeline.js` holds, in the order of time. An entry without a time follows the one before it. */
function mergedEvents(timeline, started) {
  const lines = ([time, text]) => text.split("\n").filter((line) => line.trim()).map((summary) => ({ time, summary }));
  const others = Object.entries(timeline.journals).filter(([file]) => !/^(pictures|(apps\/[^/]+\/)?film)\.jsonl$/.test(file));
  const journals = [
    ...others.map(([file, own]) => [file, own.map(parsedEntry)]),
    ["log.jsonl", timeline.log.flatMap(lines)],
    ...Object.entries(timeline.lanes).map(([lane, log]) => [`apps/${lane}/log.jsonl`, log.flatMap(lines)]),
  ];
  const events = journals.flatMap(([file, entries]) => {
    let time = started;
    return entries.map((entry, index) => {
      if (Number.isFinite(entry.time)) time = entry.time;
      return { ...eventOf(file, entry, time), index };
    });
  });
  // A step is written when it ends, so a flow comes after its first step, with the same time.
  return events.sort((a, b) => a.time - b.time || (a.entry.depth ?? 99) - (b.entry.depth ?? 99));
}

/** Red is only for what failed the case. An error status or a logged error may be just what the plan arranged. */
function severity({ tone, entry, isCause }) {
  if (isCause || (tone === "steps" && entry.status === "failed" && !entry.ended && !entry.in_a_try)) return "bad";
  return tone !== "fixture" && (entry.level === "error" || entry.failure) ? "doubtful" : "";
}

const clockAt = (time, start) => h("span.time.clock", time ? clockTime(time - start) : "");

/** A row for a `div.events`. `start` and `span` place it in time, and `lanes` names the apps, if there are several. */
function eventRow(event, { start, span, lanes = [], urlOf }) {
  const { source, tone, time, entry, lane } = event;
  const seconds = (entry.ms ?? 0) / 1000;
  const percent = (part) => `${Math.max(0, Math.min(97, (100 * part) / span))}%`;
  const indent = { paddingLeft: `${Math.min(entry.depth ?? 0, 8) * 14}px` };
  const words = tone === "steps" && (entry.words ?? (entry.claim >= 0 && entry.summary));
  const laneCell = (name) => (name === lane ? h("b", { testid: "event-lane", title: name }, name) : h("i"));
  const summary = h(
    "summary",
    clockAt(time, start),
    lanes.length > 0 && h("span.lanes", lanes.map(laneCell)),
    h("span.source", { testid: "event-source" }, tone === "steps" ? (entry.phase ?? "step") : source),
    h(
      words ? "span.what" : "span.what.mono",
      { testid: `event-${source}`, style: indent },
      event.isCause && h("span.badge", { tone: "failed", testid: "cause" }, "the cause"),
      words ? prose(words) : String(entry.summary ?? "").slice(0, 400),
    ),
    h("span.time.took", seconds > 0 && clockTime(seconds)),
    h("span.track", h("i", { style: { left: percent(time - start), width: percent(seconds) } })),
  );
  const row = h("details.event", { tone }, summary);
  row.classList.add(...[severity(event), entry.status === "skipped" && "passed-over"].filter(Boolean));
  const shot = urlOf && typeof entry.screenshot === "string" && entry.screenshot;
  const open = () => row.append(eventDetail(entry), shot ? picture(urlOf(shot), "Screenshot") : "");
  row.addEventListener("toggle", open, { once: true });
  return row;
}

function eventDetail({ time, summary, depth, words, ...rest }) {
  const fields = Object.keys(rest).length ? JSON.stringify(rest, null, 2) : "";
  return h("pre.code", { testid: "event-detail" }, [summary, fields].filter(Boolean).join("\n"));
}
