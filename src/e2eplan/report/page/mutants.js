// The functions that `e2e prove --mutate` emptied, and whether a case noticed.

const MUTANT_TONES = { survived: "failed", untried: "blocked", caught: "passed", excused: "known" };

function mutantsPage() {
  const { tally, remarks, mutants, excused } = run.mutants;
  const groups = Map.groupBy([...mutants, ...excused], (mutant) => mutant.outcome ?? "excused");
  const counts = Object.entries(MUTANT_TONES)
    .filter(([outcome]) => groups.has(outcome))
    .map(([outcome, tone]) => [outcome, groups.get(outcome).length, tone]);
  const rows = counts.flatMap(([outcome]) => groups.get(outcome).map((mutant) => [{ ...mutant, outcome }, mutantLine(outcome, mutant)]));
  const isShown = (mutant, outcomes, search) => outcomes.shows(mutant.outcome) && search.finds(`${mutant.file} ${mutant.function}`.toLowerCase());
  return [
    h("h1", { testid: "headline" }, tally),
    h("p.soft", ["Each mutant is the app with one function emptied. It survives if the cases still pass.", ...remarks].join(" ")),
    h("section.card", tiles(counts)),
    filteredCard({ name: "mutant", noun: "function", label: "Search files and functions", counts, chip: "outcome", rows, isShown }),
  ];
}

function mutantLine(outcome, mutant) {
  const numbered = (text, index) => h("div", h("span.soft", `${mutant.line + index}`), text);
  const said = {
    survived: () => [
      mutant.source && h("pre", { testid: "mutant-source" }, mutant.source.split("\n").map(numbered)),
      h("div.soft", `${run.mutants.still_pass}: `, mutant.cases.map((key, index) => [index && ", ", caseLink(key)])),
    ],
    caught: () => h("div.soft", caseLink(mutant.case), " · ", h("a", { href: fileUrl(mutant, "result.json"), title: mutant.reason }, mutant.catch)),
  }[outcome];
  return h(
    "li",
    { testid: `mutant-${outcome}` },
    badge(MUTANT_TONES[outcome], "outcome", outcome),
    h("div.grow", h("div", h("code.id", mutant.function), h("span.soft", `${mutant.file}:${mutant.line}`)), said?.() ?? h("div.soft", prose(mutant.reason))),
  );
}

if (run.mutants) pages.push({ name: "mutants", label: "Mutants", show: mutantsPage });
