// The run that this report holds, and the addresses of its parts.

const run = JSON.parse(document.getElementById("run").textContent);

const fileUrl = (result, name) => `./${encoded(`${result.folder}/${name}`)}`;
const filesOf = (result) => (result.folder ? (name) => fileUrl(result, name) : undefined);
const caseKey = (result) => `${result.segment}/${result.id}`;
const roundsOf = Map.groupBy(run.cases, caseKey);
const caseName = (result) => (run.repeat > 1 ? `${result.id} · round ${result.repeat}` : result.id);
const caseUrl = (result) => `#case=${encoded(caseKey(result))}${result.repeat > 1 ? `&round=${result.repeat}` : ""}`;
const failuresOf = (result) => [result.failure ?? [], result.others].flat().sort((a, b) => a.time - b.time);
const requirementsOf = (result) => [
  ...new Set([...result.requirements, ...result.claims.flatMap((claim) => claim.requirements)]),
];

function requirementTag(id) {
  return run.coverage ? h("a.tag", { href: `#requirements=${encoded(id)}` }, id) : h("span.tag", id);
}

/** What the reader did on this page, kept with its entry in the browser's history, for Back and Reload. */
const remembered = () => history.state ?? {};
const remember = (changes) => history.replaceState({ ...remembered(), ...changes }, "");

/**
 * The pages besides the overview and the cases. A file adds one with
 * `pages.push({name, label, show: (value) => children})`, and `#name` or `#name=value` opens it.
 */
const pages = [];
