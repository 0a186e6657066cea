// The address after `#` says which page is shown, so that a link to a case can be passed on.

const byId = (id) => document.getElementById(id);
const sidebar = caseList();

function showPage() {
  const address = new URLSearchParams(location.hash.slice(1));
  const round = Number(address.get("round") ?? 1);
  const result = run.cases.find((each) => caseKey(each) === address.get("case") && each.repeat === round);
  const page = pages.find(({ name }) => address.has(name));
  const tab = (href, label, current) => h("a", { href, "aria-current": current, testid: `tab-${label}` }, label);
  byId("tabs").replaceChildren(
    tab("#", "Overview", !result && !page),
    ...pages.map((each) => tab(`#${each.name}`, each.label, each === page)),
  );
  let content;
  if (result) content = casePage(result, Number(address.get("try")));
  else content = page ? page.show(address.get(page.name), address) : overviewPage();
  byId("page").replaceChildren(h("div.sheet", content));
  byId("page").scrollTop = 0;
  sidebar.select(result);
}

document.title = `${run.green ? "✓" : "✗"} e2e: ${run.tally}`;
byId("tally").textContent = `${run.tally} in ${duration(run.seconds)}`;
byId("sidebar").append(...sidebar.elements);
byId("tally").after(themeToggle());
document.body.prepend(skipLink(byId("page")));
addEventListener("hashchange", showPage);
showPage();
