// The project's plans and cases with their last verdicts, the run that is going on, and one case in full.

const plans = () => board.get("catalogue")?.plans ?? [];
const allCases = () => plans().flatMap((plan) => plan.cases.map((each) => ({ ...each, plan })));
const chosenKey = () => new URLSearchParams(location.hash.slice(1)).get("case");
const isRunning = () => board.get("run")?.state === "running";
const reportUrl = (run, key) => `${given.evidence}${encoded(run)}/report.html${key ? `#case=${encoded(key)}` : ""}`;
const newTab = { target: "_blank", rel: "noopener" };

function runCases(cases, prove = false) {
  order("RunCases", { keys: cases.map(({ key }) => key), plans: [...new Set(cases.map(({ plan }) => plan.file))], prove });
}

/** A verdict of the run that is going on is newer than the catalogue's. */
function verdictOf({ key, verdict, stale }) {
  const run = isRunning() ? board.get("run") : { running: {}, results: {} };
  if (Object.hasOwn(run.results, key)) return { tone: run.results[key] };
  if (Object.hasOwn(run.running, key)) return { tone: "running" };
  return verdict ? { tone: verdict, stale: stale && !["todo", "manual", "skipped"].includes(verdict) } : { tone: "not run" };
}

function caseList() {
  const list = h("nav.cases", { "aria-label": "Cases" });
  const buttons = h("div.row");
  const status = h("div.stack.on-a-phone");
  const search = searchBox("Find cases", "search", show);
  const textOf = ({ key, what }) => `${key} ${what}`.toLowerCase();
  const listed = () => {
    const finds = search.finder(allCases().map(textOf));
    return allCases().filter((each) => finds(textOf(each)));
  };

  function caseLink(each) {
    const { tone, stale } = verdictOf(each);
    const attributes = { href: `#case=${encoded(each.key)}`, testid: "case", "aria-current": each.key === chosenKey() };
    return h("a", attributes, mark(stale ? "not run" : tone, stale ? `${tone}, and changed since` : tone), h("span.name", each.id));
  }

  function show() {
    const cases = listed();
    const failed = cases.filter((each) => ["failed", "blocked"].includes(verdictOf(each).tone));
    const label = search.element.value.trim() ? `Run these ${cases.length}` : "Run all";
    redraw(
      buttons,
      button("New case", "new-case", () => openDialog(), { kind: "primary" }),
      button(label, "run-all", () => runCases(listed()), { disabled: isRunning() || !cases.length }),
      failed.length > 0 && button("Run failed", "run-failed", () => runCases(failed), { disabled: isRunning(), "data-of": failed.map(({ key }) => key) }),
    );
    const section = ([plan, own]) => {
      const again = () => runCases(listed().filter((each) => each.plan.file === plan.file));
      const run = button("Run", "run-plan", again, { disabled: isRunning(), "data-of": plan.file, "aria-label": `Run ${plan.segment}` });
      return h("section", h("h3", plan.segment, run), own.map(caseLink));
    };
    const none = board.has("catalogue") ? "There are no cases here." : "Reading the plans…";
    redraw(status, runStatus());
    redraw(list, cases.length ? [...Map.groupBy(cases, (each) => each.plan)].map(section) : h("p.empty", none));
  }

  follow(["catalogue", "run", "place"], show);
  show();
  return h("aside", h("div.filters", search.element, buttons, status), list);
}

function proofNotice({ id, outcome, reason, cure, title, lines }) {
  const said = {
    proven: "It lints, it passed in a fresh app, and a claim depends on what its steps did to the app.",
    exempt: "It lints and it passed in a fresh app. It has no actions, so it only checks how the app starts.",
  };
  const tone = { proven: "passed", exempt: "passed", blocked: "blocked" }[title] ?? "failed";
  return notice(tone, title, [`\`${id}\`: ${said[outcome] ?? reason ?? cure}`, ...lines].join("\n"), "proof");
}

/** What the last run is doing or has found. */
function runStatus(key = chosenKey()) {
  const run = board.get("run");
  if (!run || (key && !isRunning() && !run.problem && !Object.hasOwn(run.results, key))) return [];
  const isShownAsLint = board.get("catalogue")?.problem?.includes(run.problem);
  const count = `${Object.keys(run.results).length} of ${run.total}`;
  const doing = run.report ? "proving that its claims can fail" : run.doing || Object.values(run.running)[0] || "starting";
  const stop = button("Stop", "stop-run", () => order("StopRun"), { kind: "quiet.end" });
  const report = run.report && h("a.end", { href: reportUrl(run.report), testid: "report", ...newTab }, "Open the report");
  const line = isRunning()
    ? [mark("running"), h("b", `Running, ${count}`), h("span.soft.doing", doing), stop]
    : run.tally && [mark(run.green ? "passed" : run.tally.startsWith("Stopped") ? "not run" : "failed"), h("b", { testid: "tally" }, run.tally), h("span.soft", run.cause), report];
  return [
    line && h("div.row.wide.status", line),
    run.problem && notice("failed", "Nothing was run", isShownAsLint && !run.proving ? "A plan has a mistake." : run.problem, "run-problem"),
    run.proof && (!key || key === run.proving) && proofNotice(run.proof),
  ];
}

function casePage() {
  const status = h("div.stack");
  const body = h("div.stack.roomy");
  const feed = feedCard("feed/", () => `feed/${chosenKey()}`);
  let described = null;

  function actions(each) {
    const open = (until) => () => openDialog({ ...each, until });
    if (each.verdict === "todo") return button("Record it", "debug", open(0), { kind: "primary" });
    return [
      button("Run", "run-case", () => runCases([each]), { kind: "primary", disabled: isRunning(), "data-of": each.key }),
      button("Step through", "debug", open(0)),
      button("Stop at the failure", "debug-failure", open(null)),
      button("Prove", "prove-case", () => runCases([each], true), { disabled: isRunning() }),
    ];
  }

  function lastResult(each, last) {
    const urlOf = (name) => `${given.evidence}${encoded(`${last.run}/${last.folder}/${name}`)}`;
    const when = `${new Date(last.started * 1000).toLocaleString()}, in ${last.took}`;
    const link = h("a.end", { href: reportUrl(last.run, each.key), testid: "case-report", ...newTab }, "Open it in the report");
    return [
      h("div.row.wide", badge(last.verdict, "verdict"), h("span.soft", when, each.stale && ". The case has changed since."), link),
      last.reason && !last.failures.length && notice(last.verdict, given.verdicts[last.verdict], last.reason),
      last.warnings.map((warning) => notice("blocked", "Warning", warning)),
      last.failures.map((failure) => failureCard(last, failure, { urlOf })),
    ];
  }

  function draw() {
    const each = allCases().find(({ key }) => key === chosenKey());
    const problem = board.get("catalogue")?.problem;
    redraw(status, runStatus(), problem && notice("blocked", "Lint", problem, "lint"));
    feed.show();
    if (!each || described?.key !== each.key) {
      const missing = chosenKey() && !each && board.has("catalogue") && `There is no case ${chosenKey()}. `;
      return redraw(body, !each && h("p.empty", missing, "Choose a case to run it or to step through it, or record a new one."));
    }
    const { why, how, oracle, last, line } = described;
    const claim = ({ that, checks }) => h("li", prose(that), checks.map((check) => h("div.soft", prose(check))));
    const parts = { What: prose(each.what), Why: prose(why), How: h("ol", how.map((step) => h("li", prose(step)))), Oracle: h("ol", oracle.map(claim)) };
    return redraw(
      body,
      h("div", h("h1", { testid: "title" }, each.id), h("span.soft.mono", `${each.plan.file}:${line}`)),
      h("div.row", actions(each)),
      last && !(isRunning() && verdictOf(each).tone === "running") && lastResult(each, last),
      h("section.card", h("div.stack", facts(parts))),
    );
  }

  const describe = latestOnly(async (key) => {
    described = key && (await ask("DescribeCase", { key }).then((found) => ({ key, ...found }), () => null));
    draw();
  });
  let verdictBefore = null;
  follow(["catalogue", "run", "place"], (keys) => {
    const verdict = board.get("run")?.results[chosenKey()];
    if (keys.some((key) => key !== "run") || verdict !== verdictBefore) describe(chosenKey());
    verdictBefore = verdict;
    draw();
  });
  return h("div.sheet", { testid: "case-page" }, status, body, feed.element);
}
