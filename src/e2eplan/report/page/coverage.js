// Each requirement, its status in this run, and the claims that name it.

const statusCounts = () => Object.entries(run.coverage.counts).filter(([, count]) => count);

function coveragePage(wanted) {
  const { requirements } = run.coverage;
  const criteria = Map.groupBy(requirements, (row) => row.criterion_of);
  const rows = requirements.map((row) => [row, requirementLine(row, criteria.has(row.id))]);
  const isFound = (row, search) => search.finds(`${row.id} ${row.title}`.toLowerCase());
  // A requirement with criteria is not counted, and stands above those of them that are shown.
  const isShown = (row, statuses, search) =>
    criteria.has(row.id)
      ? criteria.get(row.id).some((each) => isShown(each, statuses, search)) || (!statuses.pressed.size && isFound(row, search))
      : statuses.shows(row.status) && isFound(row, search);
  return [
    h("h1", { testid: "headline" }, `Requirements: ${run.coverage.headline}`),
    h("p.soft", "Criteria are counted, and requirements that have none. Those covered elsewhere are left out of the share."),
    h("section.card", tiles(statusCounts())),
    filteredCard({ name: "requirement", noun: "requirement", label: "Search requirements", wanted, counts: statusCounts(), chip: "status", rows, isShown }),
  ];
}

function requirementLine(row, hasCriteria) {
  const linkLine = (link) => {
    const rounds = roundsOf.get(link.case);
    const result = rounds?.find((each) => each.problem) ?? rounds?.[0];
    const href = result && caseUrl(result) + (Number.isInteger(link.claim) ? `&claim=${link.claim + 1}` : "");
    const name = result ? h("a", { href, testid: "covered-by" }, link.case) : link.case;
    const said = h("span.soft", name, " · ", prose(link.text), link.why && [" (", prose(link.why), ")"]);
    return h("div.link", mark(link.status), said);
  };
  return h(
    `li${row.criterion_of ? ".criterion" : hasCriteria ? ".has-criteria" : ""}`,
    { testid: "requirement" },
    badge(row.status, `status-of-${row.id}`),
    h(
      "div.grow",
      h("div", { title: `${row.file}:${row.line}` }, h("code.id", row.id), prose(row.title)),
      row.elsewhere && h("div.link.soft", `Covered elsewhere: ${row.elsewhere}`),
      row.links.map(linkLine),
    ),
  );
}

if (run.coverage) pages.push({ name: "requirements", label: "Requirements", show: coveragePage });
