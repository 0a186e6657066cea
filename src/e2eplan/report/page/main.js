// The address after `#` says which page is shown, so that a link to a case can be passed on.

const byId = (id) => document.getElementById(id);
const sidebar = caseList();

function showPage() {
  const address = new URLSearchParams(location.hash.slice(1));
  const round = Number(address.get("round") ?? 1);
  const result = run.cases.find((each) => caseKey(each) === address.get("case") && each.repeat === round);
  const onCoverage = Boolean(run.coverage) && address.has("requirements");
  const tab = (href, label, current) => h("a", { href, "aria-current": current, testid: `tab-${label}` }, label);
  byId("tabs").replaceChildren(
    tab("#", "Overview", !result && !onCoverage),
    run.coverage ? tab("#requirements", "Requirements", onCoverage) : "",
  );
  let content;
  if (result) content = casePage(result, Number(address.get("try")));
  else content = onCoverage ? coveragePage(address.get("requirements")) : overviewPage();
  byId("page").replaceChildren(h("div.sheet", content));
  byId("page").scrollTop = 0;
  sidebar.select(result);
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

document.title = `${run.green ? "✓" : "✗"} e2e: ${run.tally}`;
byId("tally").textContent = `${run.tally} in ${duration(run.seconds)}`;
byId("sidebar").append(...sidebar.elements);
byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", showPage);
showPage();
