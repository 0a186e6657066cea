// The functions that `e2e prove --mutate` emptied, and whether a case noticed.

const MUTANT_TONES = { survived: "failed", untried: "blocked", caught: "passed", excused: "known" };

function mutantsPage() {
  const { tally, remarks, mutants, excused } = run.mutants;
  const groups = Map.groupBy([...mutants, ...excused], (mutant) => mutant.outcome ?? "excused");
  const counts = Object.entries(MUTANT_TONES)
    .filter(([outcome]) => groups.has(outcome))
    .map(([outcome, tone]) => [outcome, groups.get(outcome).length, tone]);
  const rows = counts.flatMap(([outcome]) => groups.get(outcome).map((mutant) => [outcome, mutant, mutantLine(outcome, mutant)]));
  const empty = h("p.empty", "No function matches.");
  const search = searchBox("Search files and functions", "mutant-search", filter);
  const outcomes = chips(counts, "outcome", filter, remembered().outcomes);

  function filter() {
    for (const [outcome, mutant, line] of rows) {
      line.hidden = !(outcomes.shows(outcome) && search.finds(`${mutant.file} ${mutant.function}`.toLowerCase()));
    }
    empty.hidden = rows.some(([, , line]) => !line.hidden);
    remember({ words: search.element.value, outcomes: [...outcomes.pressed] });
  }

  search.element.value = remembered().words ?? "";
  filter();
  return [
    h("h1", { testid: "headline" }, tally),
    h("p.soft", ["Each mutant is the app with one function emptied. It survives if the cases still pass.", ...remarks].join(" ")),
    h("section.card", tiles(counts)),
    h("section.card", h("header.stack", search.element, outcomes.element), h("ul.lines.mutants", rows.map(([, , line]) => line)), empty),
  ];
}

function mutantLine(outcome, mutant) {
  const link = (key) => {
    const result = roundsOf.get(key)?.[0];
    return result ? h("a", { href: caseUrl(result) }, key) : key;
  };
  const numbered = (text, index) => h("div", h("span.soft", `${mutant.line + index}`), text);
  const { by, step, folder } = mutant;
  const catcher = { claim: `claim ${mutant.claim}`, step: step ? `the step at ${step.file}:${step.line}` : "a step", crash: "a crash" }[by];
  const said = {
    survived: () => [
      mutant.source && h("pre", { testid: "mutant-source" }, mutant.source.split("\n").map(numbered)),
      h("div.soft", "These cases still pass when it does nothing: ", mutant.cases.map((key, index) => [index && ", ", link(key)])),
    ],
    caught: () => h("div.soft", link(mutant.case), " · ", h("a", { href: fileUrl({ folder }, "result.json"), title: mutant.reason }, catcher)),
  }[outcome];
  return h(
    "li",
    { testid: `mutant-${outcome}` },
    badge(MUTANT_TONES[outcome], "outcome", outcome),
    h("div.grow", h("div", h("code.id", mutant.function), h("span.soft", `${mutant.file}:${mutant.line}`)), said?.() ?? h("div.soft", prose(mutant.reason))),
  );
}

if (run.mutants) pages.push({ name: "mutants", label: "Mutants", show: mutantsPage });
