// The list of cases, with its filters. It is one stop for Tab, and the arrow keys move within it.

const segments = Map.groupBy(run.cases, (result) => result.segment);

function searchedText(result) {
  const claims = result.claims.map((claim) => claim.that);
  const failures = [result, ...result.attempts].flatMap((each) => each.failures).flatMap((failure) => [failure.message, ...failure.details]);
  const words = [result.key, result.what, result.why, result.reason, result.tags, result.all_requirements, claims, failures];
  return [...words, result.warnings, result.steps].flat().join(" ").toLowerCase();
}

function caseList() {
  const rows = new Map();
  const row = (result) => {
    const link = h(
      "a",
      { href: caseUrl(result), title: result.what, testid: "case", tabindex: -1 },
      mark(result.verdict),
      h("span.name", { testid: "case-name" }, result.name),
      result.seconds > 0 && h("span.time", result.took),
    );
    rows.set(result, { link, text: searchedText(result) });
    return link;
  };
  const groups = [...segments].map(([name, results]) => [h("section", h("h3", name), results.map(row)), results]);
  const empty = h("p.empty", { testid: "no-cases" }, "No case matches.");
  const search = searchBox("Search cases, steps, failures", "search", filter);
  const verdicts = chips(verdictCounts(run.cases), "verdict", filter, remembered().listed?.verdicts);
  const list = h("nav.cases", { "aria-label": "Cases", onkeydown: move }, groups.map(([section]) => section), empty);
  const shownLinks = () => [...list.querySelectorAll("a:not([hidden])")];

  function move(event) {
    const links = shownLinks();
    const at = links.indexOf(event.target);
    const next = links[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    stopAt(next);
    next.focus();
  }

  function stopAt(link) {
    list.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    link?.setAttribute("tabindex", 0);
  }

  function settle() {
    stopAt(list.querySelector("[aria-current]:not([hidden])") ?? shownLinks()[0]);
    remember({ listed: { words: search.element.value, verdicts: [...verdicts.pressed] } });
  }

  function filter() {
    const finds = search.finder([...rows.values()].map(({ text }) => text));
    for (const [result, { link, text }] of rows) link.hidden = !(verdicts.shows(result.verdict) && finds(text));
    for (const [section, results] of groups) section.hidden = results.every((result) => rows.get(result).link.hidden);
    empty.hidden = groups.some(([section]) => !section.hidden);
    settle();
  }

  function select(selected) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = rows.get(selected)?.link;
    link?.setAttribute("aria-current", "true");
    // Not scrollIntoView, which would scroll the page too, and move the place where Tab starts.
    const top = link?.offsetTop - list.scrollTop;
    if (top < 36 || top > list.clientHeight - 36) list.scrollTop = link.offsetTop - list.clientHeight / 2;
    settle();
  }

  search.element.value = remembered().listed?.words ?? "";
  filter();
  return { elements: [h("div.filters", search.element, verdicts.element), list], select };
}
