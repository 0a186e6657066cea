// The run at a glance.

const LISTED_PROBLEMS = 50;

function overviewPage() {
  const problems = VERDICTS.slice(0, 3).flatMap((verdict) => run.cases.filter((result) => result.verdict === verdict));
  const slowest = run.cases.filter((result) => result.seconds > 0).sort((a, b) => b.seconds - a.seconds);
  const warned = run.cases.filter((result) => result.warnings.length);
  const unlisted = problems.length - LISTED_PROBLEMS;
  return [
    summaryCard(),
    run.unfinished && notice("blocked", "Unfinished", run.unfinished, "unfinished"),
    run.notes.map((note) => notice("planned", "Note", note)),
    problems.length > 0 &&
      card(
        "Needs attention",
        h("div.lines", problems.slice(0, LISTED_PROBLEMS).map(problemLine)),
        unlisted > 0 && h("p.empty", `${unlisted} more are in the list of cases.`),
      ),
    warned.length > 0 && card("Warnings", h("div.lines", warned.slice(0, LISTED_PROBLEMS).map(warningLine))),
    h(
      "div.columns",
      segments.size > 0 && card("Segments", h("div.lines", [...segments].map(segmentLine))),
      slowest.length > 0 && card("Slowest", h("div.lines", slowest.slice(0, 6).map((result) => caseLine(result)))),
    ),
    card(
      "This run",
      h(
        "div.stack",
        facts({
          Started: run.started && new Date(run.started * 1000).toLocaleString(),
          Took: `${run.took} on ${plural(run.workers, "worker")}`,
          Shard: run.shard && `${run.shard.index} of ${run.shard.total}`,
          App: run.app_versions.join("; "),
          Command: run.command && h("code", run.command),
          Runner: `e2e ${run.version} ${run.platform && `on ${run.platform}`}`,
        }),
      ),
    ),
  ];
}

function summaryCard() {
  const tone = run.green ? "passed" : run.cases.some((result) => result.verdict === "failed") ? "failed" : "blocked";
  const part = (heading, counts) => h("div.stack", h("h2", heading), tiles(counts));
  return h(
    "section.card.summary",
    h("header", { tone }, mark(tone), h("div", h("h1", { testid: "headline" }, run.headline), h("p.soft", `${run.held} · ${run.took}`))),
    run.cases.length > 0 &&
      h(
        "div.columns",
        part(h("a", { href: "#cases" }, "Cases"), verdictCounts(run.cases)),
        run.coverage && part(h("a", { href: "#requirements" }, `Requirements: ${run.coverage.headline}`), statusCounts()),
      ),
  );
}

function caseLine(result, ...below) {
  const name = h("div", h("span.soft", `${result.segment} / `), result.name);
  const time = h("span.time", result.took);
  return h("a", { href: caseUrl(result) }, mark(result.verdict), h("div.grow", name, below), time);
}

function problemLine(result) {
  const claim = result.claims[result.problem?.claim];
  const reason = result.problem?.said ?? result.reason ?? result.attempts[0]?.reason;
  return caseLine(result, claim && h("b", prose(claim.that)), h("div.soft.clamp", { testid: "problem" }, prose(reason)));
}

function warningLine(result) {
  return caseLine(result, h("div.soft.clamp", { testid: "warned" }, prose(result.warnings.join("\n"))));
}

function segmentLine([name, results]) {
  const counts = verdictCounts(results);
  const worst = results.find((result) => result.verdict === counts[0][0]);
  return h("a", { href: caseUrl(worst) }, h("span.grow", name), bar(counts), h("span.time", run.segments_took[name]));
}
