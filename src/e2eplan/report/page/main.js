// The address after `#` says which page is shown, so that a link to a case can be passed on.

const SCROLL_REST_MILLISECONDS = 200;
const byId = (id) => document.getElementById(id);
const sidebar = caseList();
let visits = 0;
let scrollRest;
let shownAddress;

/** The page that an address names: its tab, its title, and what it shows. */
function pageAt(address) {
  const round = Number(address.get("round") ?? 1);
  const result = run.cases.find((each) => each.key === address.get("case") && each.repeat === round);
  if (result) {
    const content = casePage(result, Number(address.get("try")));
    return { tab: "case", title: `${result.name}: ${result.verdict}`, result, content };
  }
  const page = pages.find(({ name }) => address.has(name));
  if (page) return { tab: page.name, title: page.label, content: page.show(address.get(page.name)) };
  if (address.has("cases")) return { tab: "cases", title: "Cases", content: overviewPage() };
  const named = [address.get("case"), address.has("round") && `round ${round}`].filter(Boolean).join(", ");
  const lost = address.has("case") && notice("blocked", "No such case", `“${named}” is not in this run.`, "no-such-case");
  return { tab: "", title: run.tally, content: [lost, overviewPage()] };
}

async function showPage() {
  shownAddress = undefined;
  const [visit, { scrolled }] = [++visits, remembered()];
  const address = new URLSearchParams(location.hash.slice(1));
  const { tab, title, result, content } = pageAt(address);
  const children = await content;
  if (visit !== visits) return;
  const tabLink = ({ name, label }) => h("a", { href: `#${name}`, "aria-current": name === tab, testid: `tab-${label}` }, label);
  byId("tabs").replaceChildren(...[{ name: "", label: "Overview" }, { name: "cases", label: "Cases" }, ...pages].map(tabLink));
  byId("page").replaceChildren(h("div.sheet", children));
  document.body.dataset.tab = tab;
  document.title = result || tab ? `${title} · e2e` : `${run.green ? "✓" : "✗"} e2e: ${title}`;
  sidebar.select(result);
  if (visit > 1) byId(byId("page").offsetParent ? "page" : "sidebar").focus({ preventScroll: true });
  shownAddress = location.hash;
  scrollTo(0, scrolled ?? 0);
  if (scrolled === undefined && address.has("claim")) showClaim(Number(address.get("claim")) - 1);
}

// The address changes a moment before the page does, and the place on the old page must not become that of the new one.
const rememberScroll = () => location.hash === shownAddress && remember({ scrolled: scrollY });

history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => target.closest("a") && rememberScroll(), true);
addEventListener("scroll", () => {
  clearTimeout(scrollRest);
  scrollRest = setTimeout(rememberScroll, SCROLL_REST_MILLISECONDS);
});
addEventListener("hashchange", showPage);
byId("tally").textContent = run.timed_tally;
byId("tally").after(themeToggle());
byId("sidebar").append(...sidebar.elements);
document.body.prepend(skipLink(byId("page")));
showPage();
