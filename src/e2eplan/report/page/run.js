// The run that this report holds, and the addresses of its parts.

const run = given;

const fileUrl = (result, name) => `./${encoded(`${result.folder}/${name}`)}`;
const filesOf = (result) => (result.folder ? (name) => fileUrl(result, name) : undefined);
const roundsOf = Map.groupBy(run.cases, (result) => result.key);
const caseUrl = (result) => `#case=${encoded(result.key)}${result.repeat > 1 ? `&round=${result.repeat}` : ""}`;

/** A case's key, as a link if it is in this run. */
const caseLink = (key, tag = "") => (roundsOf.has(key) ? h(`a${tag}`, { href: caseUrl(roundsOf.get(key)[0]) }, key) : h(`span${tag}`, key));

function requirementTag(id) {
  return run.coverage ? h("a.tag", { href: `#requirements=${encoded(id)}` }, id) : h("span.tag", id);
}

/** What the reader did on this page, kept with its entry in the browser's history, for Back and Reload. */
const remembered = () => history.state ?? {};
const remember = (changes) => history.replaceState({ ...remembered(), ...changes }, "");

/**
 * A card with a search box and chips above `[row, line]` pairs. It shows the lines whose rows pass `isShown(row, chosen, search)`,
 * where `chosen` are the chips.
 */
function filteredCard({ name, noun, label, wanted = "", counts, chip, rows, isShown }) {
  const empty = h("p.empty", `No ${noun} matches.`);
  const search = searchBox(label, `${name}-search`, filter);
  const chosen = chips(counts, chip, filter, remembered().chosen);

  function filter() {
    const finds = search.finder(rows.map(([row]) => String(row.id ?? "").toLowerCase()));
    for (const [row, line] of rows) line.hidden = !isShown(row, chosen, { finds });
    empty.hidden = rows.some(([, line]) => !line.hidden);
    remember({ words: search.element.value, chosen: [...chosen.pressed] });
  }

  search.element.value = remembered().words ?? wanted;
  filter();
  return h("section.card", h("header.stack", search.element, chosen.element), h(`ul.lines.${name}s`, rows.map(([, line]) => line)), empty);
}

/**
 * The pages besides the overview and the cases. A file adds one with
 * `pages.push({name, label, show: (value) => children})`, and `#name` or `#name=value` opens it.
 */
const pages = [];
