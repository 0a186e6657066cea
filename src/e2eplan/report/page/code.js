// The app's functions by file, and the cases that ran each.

const CODE_TONES = { ran: "passed", "did not run": "failed", "not known": "blocked" };
const NAMED_CASES = 4;

const codeState = ({ cases, unknown }) => (cases.length ? "ran" : unknown ? "not known" : "did not run");
const codeCounts = (functions) =>
  counted(functions.map(codeState), Object.keys(CODE_TONES)).map(([state, count]) => [state, count, CODE_TONES[state]]);

function codeCaseLinks(numbers) {
  const links = (some) => some.map((number) => caseLink(run.code.cases[number], ".tag"));
  const rest = numbers.slice(NAMED_CASES);
  const showRest = ({ currentTarget }) => currentTarget.replaceWith(...links(rest));
  const more = rest.length && h("button.quiet", { type: "button", onclick: showRest }, `${rest.length} more`);
  return h("div.row.code-cases", links(numbers.slice(0, NAMED_CASES)), more);
}

function codeFile(file, functions, all, share, isOpen) {
  const line = (each) =>
    h(
      "li",
      { testid: "function" },
      mark(CODE_TONES[codeState(each)], codeState(each)),
      h("div.code-name", h("code", each.name), h("span.soft", ` line ${each.line}`)),
      each.cases.length ? codeCaseLinks(each.cases) : h("span.soft", codeState(each)),
    );
  const fill = () => details.open && !details.children[1] && details.append(h("ul.lines", functions.map(line)));
  const summary = h("summary", h("code", file), h("span.soft", share), bar(codeCounts(all)));
  const details = h("details.code-file", { testid: "code-file", ontoggle: fill }, summary);
  details.open = isOpen;
  return details;
}

function codePage(wanted) {
  const { files, notes, gaps } = run.code;
  const every = files.flatMap(([, functions]) => functions);
  const list = h("div");
  const search = searchBox("Search files, functions and cases", "code-search", filter);
  const states = chips(codeCounts(every), "code", filter);

  function filter() {
    const words = (file, each) => [file, each.name, ...each.cases.map((number) => run.code.cases[number])].join(" ");
    const finds = search.finder();
    const fits = (file, each) => states.shows(codeState(each)) && finds(words(file, each).toLowerCase());
    const shown = files.map(([file, all, share]) => [file, all.filter((each) => fits(file, each)), all, share]).filter(([, some]) => some.length);
    const few = shown.reduce((sum, [, some]) => sum + some.length, 0) <= 100;
    list.replaceChildren(...shown.map((entry) => codeFile(...entry, few)));
    if (!shown.length) list.append(h("p.empty", every.length ? "No function matches." : "No script of the project was seen."));
  }

  search.element.value = wanted;
  filter();
  return [
    h("h1", { testid: "headline" }, `Code: ${run.code.share}`),
    h("p.soft", "The functions of each file that a case loaded. A function that ran may still be one that no claim checks."),
    notes.map((note) => notice("flaky", "Source map", note)),
    gaps.map(([why, cases]) => h("div.stack", notice("blocked", "Not seen", why), codeCaseLinks(cases))),
    h("section.card", h("header.stack", search.element, states.element), list),
  ];
}

if (run.code) pages.push({ name: "code", label: "Code", show: codePage });
