// Each requirement, its status in this run, and the claims that name it.

const STATUSES = ["verified", "failing", "partial", "planned", "todo", "manual", "elsewhere", "uncovered"];
// After a run, what is only planned is what that run did not prove.
const statusName = (status) => (status === "planned" ? "unproven" : status);
const statusCounts = () =>
  STATUSES.filter((status) => run.coverage.counts[status]).map((status) => [statusName(status), run.coverage.counts[status], status]);

function coverageHeadline() {
  const { verified, total, percent } = run.coverage;
  return `${verified} of ${total} verified (${percent}%)`;
}

function coveragePage(wanted) {
  const { requirements } = run.coverage;
  const criteria = Map.groupBy(requirements, (row) => row.criterion_of);
  const rows = requirements.map((row) => [row, requirementLine(row, criteria.has(row.id))]);
  const empty = h("p.empty", "No requirement matches.");
  const search = searchBox("Search requirements", "requirement-search", filter);
  const statuses = chips(statusCounts(), "status", filter, remembered().statuses);

  const isFound = (row) => search.finds(`${row.id} ${row.title}`.toLowerCase());
  // A requirement with criteria is not counted, and stands above those of them that are shown.
  const isShown = (row) =>
    criteria.has(row.id)
      ? criteria.get(row.id).some(isShown) || (!statuses.pressed.size && isFound(row))
      : statuses.shows(statusName(row.status)) && isFound(row);

  function filter() {
    for (const [row, line] of rows) line.hidden = !isShown(row);
    empty.hidden = rows.some(([, line]) => !line.hidden);
    remember({ words: search.element.value, statuses: [...statuses.pressed] });
  }

  search.element.value = remembered().words ?? wanted;
  filter();
  return [
    h("h1", { testid: "headline" }, `Requirements: ${coverageHeadline()}`),
    h("p.soft", "Criteria are counted, and requirements that have none. Those covered elsewhere are left out of the share."),
    h("section.card", tiles(statusCounts())),
    h(
      "section.card",
      h("header.stack", search.element, statuses.element),
      h("ul.lines.requirements", rows.map(([, line]) => line)),
      empty,
    ),
  ];
}

function requirementLine(row, hasCriteria) {
  const linkLine = (link) => {
    const rounds = roundsOf.get(link.case);
    const result = rounds?.find((each) => each.failure) ?? rounds?.[0];
    const href = result && caseUrl(result) + (Number.isInteger(link.claim) ? `&claim=${link.claim + 1}` : "");
    const name = result ? h("a", { href, testid: "covered-by" }, link.case) : link.case;
    const said = h("span.soft", name, " · ", prose(link.text), link.why && [" (", prose(link.why), ")"]);
    return h("div.link", mark(link.status, statusName(link.status)), said);
  };
  return h(
    `li${row.criterion_of ? ".criterion" : hasCriteria ? ".has-criteria" : ""}`,
    { testid: "requirement" },
    badge(row.status, `status-of-${row.id}`, statusName(row.status)),
    h(
      "div.grow",
      h("div", { title: `${row.file}:${row.line}` }, h("code.id", row.id), prose(row.title)),
      row.elsewhere && h("div.link.soft", `Covered elsewhere: ${row.elsewhere}`),
      row.links.map(linkLine),
    ),
  );
}

if (run.coverage) pages.push({ name: "requirements", label: "Requirements", show: coveragePage });
