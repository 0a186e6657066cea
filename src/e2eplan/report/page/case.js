// One case: What and Why, why it failed, How, the Oracle, its timeline and its files.

const NOTHING_RECORDED = { journals: {}, log: [], lanes: {}, files: [] };

/** `attempt` counts from 1; without it the last try is shown. */
async function casePage(last, attempt) {
  const tries = [...last.attempts, last];
  const result = tries[attempt - 1] ?? last;
  const loaded = result.folder && (await loadTimeline(result));
  const timeline = loaded || NOTHING_RECORDED;
  const events = mergedEvents(timeline, result.started);
  const steps = events.filter(({ tone, entry }) => tone === "steps" && entry.phase).sort((a, b) => a.index - b.index);
  const entries = steps.map((event) => event.entry);
  const pictures = (timeline.journals["pictures.jsonl"] ?? []).map(parsedEntry);
  const playhead = newPlayhead();
  const { element, reveal } = events.length ? timelineCard(result, events, playhead) : {};
  const explain = (failure) =>
    failureCard(result, failure, { urlOf: filesOf(result), tagOf: requirementTag, locate: reveal && (() => reveal(failure)) });
  const missing = `The folder ${result.folder} is not beside this page. Unpack or move the evidence as a whole.`;
  const explained = result.problem && result.verdict === "failed";
  return [
    caseHeader(result, tries),
    result.reason && !explained && notice(result.verdict, given.verdicts[result.verdict], result.reason, "reason"),
    result.warnings.map((warning) => notice("blocked", "Warning", warning, "warning")),
    result.notes.map((note) => notice("planned", "Note", note)),
    result.folder && !loaded && notice("blocked", "No timeline", missing, "no-timeline"),
    h("section.card.purpose", purpose("What", result.what), purpose("Why", result.why)),
    result.failures.map(explain),
    howCard(result, entries, timeline.outline, { reveal, showClaim }),
    result.claims.length > 0 && oracleCard(result, entries, pictures, timeline.outline, reveal),
    withFilm(result, timeline, playhead, element),
    filesCard(result, timeline.files),
  ];
}

const purpose = (label, text) => h("div", h("h2", label), h("p", { testid: label.toLowerCase() }, prose(text)));

function caseHeader(result, tries) {
  const tryLink = (each, index) => {
    const attributes = { href: `${caseUrl(tries.at(-1))}&try=${index + 1}`, tone: each.verdict, testid: "try" };
    return h("a.chip", { ...attributes, "aria-current": each === result }, `Try ${index + 1}`, h("b", each.verdict));
  };
  return h(
    "header.stack",
    h("h1", { testid: "headline" }, h("span.segment", `${result.segment} / `), result.name),
    h(
      "div.row",
      badge(result.verdict, "verdict"),
      result.seconds > 0 && h("span.time", `in ${result.took}`),
      result.electron?.length > 0 && h("span.time", `on Electron ${result.electron.join(" and ")}`),
      tries.length > 1 && tries.map(tryLink),
      h("span.row.end", result.requirements.map(requirementTag), result.tags.map((tag) => h("span.tag", tag))),
    ),
  );
}

function showClaim(index) {
  const claim = document.getElementById(`claim-${index + 1}`);
  claim?.focus({ preventScroll: true });
  claim?.scrollIntoView({ block: "start" });
}

/** A file's whole path, or its address if the report is served, so that it can be named from any folder. */
function placeOf(relative) {
  const { protocol, host, pathname, href } = new URL(relative, location.href);
  return protocol === "file:" ? `${host && `//${host}`}${decodeURIComponent(pathname).replace(/^\/(?=[A-Za-z]:)/, "")}` : href;
}

function filesCard(result, files) {
  const link = (name) => h("a.tag", { href: fileUrl(result, name), target: "_blank", testid: "file" }, name);
  const traces = files.filter((name) => /^(apps\/[^/]+\/)?trace\.zip$/.test(name));
  const showTrace = (name) => command(`npx playwright show-trace '${placeOf(fileUrl(result, name)).replaceAll("'", "'\\''")}'`);
  return card(
    "Evidence",
    h(
      "div.stack",
      facts({
        Plan: result.place && h("code", `${result.place.file}:${result.place.line}`),
        Files: files.length > 0 && h("span.row.files", files.map(link)),
        Trace: traces.length > 0 && h("div.stack", traces.map(showTrace)),
        [LABELS.after]: result.after?.join(", "),
        [LABELS.rerun]: result.rerun && command(result.rerun),
      }),
    ),
  );
}
