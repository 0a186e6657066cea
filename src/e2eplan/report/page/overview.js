// The list of cases, and the run at a glance.

const segments = Map.groupBy(run.cases, (result) => result.segment);
const LISTED_PROBLEMS = 50;

function caseList() {
  const rows = new Map();
  const row = (result) => {
    const link = h(
      "a",
      { href: caseUrl(result), title: result.what, testid: "case" },
      mark(result.verdict),
      h("span.name", { testid: "case-name" }, caseName(result)),
      result.seconds > 0 && h("span.time", duration(result.seconds)),
    );
    const words = [caseKey(result), result.what, result.why, result.reason, result.tags, requirementsOf(result)];
    rows.set(result, { link, text: words.flat().join(" ").toLowerCase() });
    return link;
  };
  const groups = [...segments].map(([name, results]) => [h("section", h("h3", name), results.map(row)), results]);
  const empty = h("p.empty", { testid: "no-cases" }, "No case matches.");
  const search = searchBox("Search cases, tags, requirements", "search", filter);
  const verdicts = chips(verdictCounts(run.cases), "verdict", filter);

  function filter() {
    for (const [result, { link, text }] of rows) link.hidden = !(verdicts.shows(result.verdict) && search.finds(text));
    for (const [section, results] of groups) section.hidden = results.every((result) => rows.get(result).link.hidden);
    empty.hidden = groups.some(([section]) => !section.hidden);
  }

  function select(selected) {
    for (const [result, { link }] of rows) link.ariaCurrent = result === selected ? "true" : null;
    rows.get(selected)?.link.scrollIntoView({ block: "nearest" });
  }

  filter();
  const list = h("nav.cases", groups.map(([section]) => section), empty);
  return { elements: [h("div.filters", search.element, verdicts.element), list], select };
}

function overviewPage() {
  const problems = VERDICTS.slice(0, 3).flatMap((verdict) => run.cases.filter((result) => result.verdict === verdict));
  const slowest = run.cases.filter((result) => result.seconds > 0).sort((a, b) => b.seconds - a.seconds);
  const warned = run.cases.filter((result) => result.warnings.length);
  const unlisted = problems.length - LISTED_PROBLEMS;
  const coverage = run.coverage;
  return [
    h("h1", { testid: "headline" }, headline()),
    run.notes.map((note) => notice("planned", "Note", note)),
    run.cases.length > 0 && h("section.card", tiles(verdictCounts(run.cases))),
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
          Took: `${duration(run.seconds)} on ${run.workers} ${run.workers === 1 ? "worker" : "workers"}`,
          Shard: run.shard && `${run.shard.index} of ${run.shard.total}`,
          Requirements: coverage && h("a", { href: "#requirements" }, coverageHeadline()),
          Command: run.command && h("code", run.command),
          Runner: `e2e ${run.version} ${run.platform && `on ${run.platform}`}`,
        }),
      ),
    ),
  ];
}

function headline() {
  const counts = Object.fromEntries(verdictCounts(run.cases));
  const share = (count) => `${count} of ${run.cases.length} ${run.cases.length === 1 ? "case" : "cases"}`;
  if (run.status !== "finished") return "The run did not finish";
  if (counts.failed) return `${share(counts.failed)} failed`;
  if (counts.blocked) return `${share(counts.blocked)} could not be judged`;
  return counts.passed || counts.flaky || counts.known ? `${share(counts.passed ?? 0)} passed` : "No case ran";
}

function caseLine(result, ...below) {
  const name = h("div", h("span.soft", `${result.segment} / `), caseName(result));
  const time = h("span.time", duration(result.seconds));
  return h("a", { href: caseUrl(result) }, mark(result.verdict), h("div.grow", name, below), time);
}

function problemLine(result) {
  const claim = result.claims[result.failure?.claim];
  const said = result.failure && [result.failure.message, ...result.failure.details.slice(0, 1)].join(": ");
  const reason = said ?? result.reason ?? result.attempts[0]?.reason;
  return caseLine(result, claim && h("b", claim.that), h("div.mono.soft.clamp", { testid: "problem" }, reason));
}

function warningLine(result) {
  return caseLine(result, h("div.mono.soft.clamp", { testid: "warned" }, result.warnings.join("\n")));
}

function segmentLine([name, results]) {
  const counts = verdictCounts(results);
  const worst = results.find((result) => result.verdict === counts[0][0]);
  const seconds = results.reduce((sum, result) => sum + result.seconds, 0);
  return h("a", { href: caseUrl(worst) }, h("span.grow", name), bar(counts), h("span.time", duration(seconds)));
}
