// One case: what it is for, why it failed, its claims, its timeline and its files.

const UNJUDGED = { unjudged: "not judged", todo: "not automated yet", manual: "manual" };

/** `attempt` counts from 1; without it the last try is shown. */
function casePage(last, attempt) {
  const tries = [...last.attempts, last];
  const result = tries[attempt - 1] ?? last;
  const explained = result.failure && result.verdict === "failed";
  const recorded = h("div.stack", { style: { gap: "16px" } });
  if (result.folder) {
    loadTimeline(result).then((timeline) => {
      const missing = `The folder ${result.folder} is not beside this page. Unpack or move the evidence as a whole.`;
      if (!timeline) return recorded.append(notice("blocked", "No timeline", missing, "no-timeline"));
      const playhead = newPlayhead();
      const { element } = timelineCard(result, mergedEvents(timeline, result.started), playhead);
      const parts = caseParts.map((part) => part(result, timeline, playhead)).filter(Boolean);
      recorded.append(...parts, element, filesCard(result, timeline.files));
    });
  }
  const tryLink = (each, index) => {
    const attributes = { href: `${caseUrl(last)}&try=${index + 1}`, tone: each.verdict, testid: "try" };
    return h("a.chip", { ...attributes, "aria-current": each === result }, `Try ${index + 1}`, h("b", each.verdict));
  };
  return [
    h(
      "div.stack",
      h(
        "div.row.wide",
        badge(result.verdict, "verdict"),
        h("h1", { testid: "headline" }, h("span.soft", `${result.segment} / `), caseName(last)),
        result.seconds > 0 && h("span.time.end", duration(result.seconds)),
      ),
      facts({
        What: h("span", { testid: "what" }, result.what),
        Why: h("span", { testid: "why" }, result.why),
        Covers: result.requirements.length && h("span.row", result.requirements.map(requirementTag)),
        Tags: result.tags.length && h("span.row", result.tags.map((tag) => h("span.tag", tag))),
      }),
      tries.length > 1 && h("div.row", tries.map(tryLink)),
    ),
    result.reason && !explained && notice(result.verdict, result.verdict, result.reason, "reason"),
    result.warnings.map((warning) => notice("blocked", "Warning", warning, "warning")),
    result.notes.map((note) => notice("planned", "Note", note)),
    failuresOf(result).map((it) => failureCard(result, it, { urlOf: filesOf(result), tagOf: requirementTag })),
    result.claims.length > 0 && card("Claims", h("ul.lines", result.claims.map(claimLine))),
    result.folder && recorded,
  ];
}

function claimLine(claim) {
  const aside = [UNJUDGED[claim.status], claim.reason].filter(Boolean).join(": ");
  return h(
    "li",
    { testid: `claim-${claim.status}` },
    mark(claim.status),
    h("div.grow", claim.that, aside && h("span.soft", ` (${aside})`)),
    h("div.row", { style: { maxWidth: "45%" } }, claim.requirements.map(requirementTag)),
  );
}

function filesCard(result, files) {
  const link = (name) => h("a.tag", { href: fileUrl(result, name), target: "_blank", testid: "file" }, name);
  const traces = files.filter((name) => /^(apps\/[^/]+\/)?trace\.zip$/.test(name));
  const showTrace = (name) => command(`playwright show-trace '${`${result.folder}/${name}`.replaceAll("'", "'\\''")}'`);
  return card(
    "Evidence",
    h(
      "div.stack",
      facts({
        Plan: result.place && h("code", `${result.place.file}:${result.place.line}`),
        Files: h("span.row", files.map(link)),
        Trace: traces.length > 0 && h("div.stack", traces.map(showTrace)),
        "Run again": result.rerun && command(result.rerun),
      }),
    ),
  );
}
