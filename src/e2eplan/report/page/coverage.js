// Each requirement, its status in this run, and the claims that name it.

const STATUSES = ["verified", "failing", "partial", "planned", "todo", "manual", "elsewhere", "uncovered"];

function coverageHeadline() {
  const { verified, total, percent } = run.coverage;
  return `${verified} of ${total} verified (${percent}%)`;
}

function coveragePage(wanted) {
  const { requirements, counts } = run.coverage;
  const owners = new Set(requirements.map((row) => row.criterion_of));
  const results = Map.groupBy(run.cases, caseKey);
  const rows = requirements.map((row) => [row, requirementLine(row, owners.has(row.id), results)]);
  const empty = h("p.empty", "No requirement matches.");
  const search = searchBox("Search requirements", "requirement-search", filter);
  const statuses = chips(counted(requirements.map((row) => row.status), STATUSES), "status", filter);

  function filter() {
    for (const [row, line] of rows) {
      line.hidden = !(statuses.shows(row.status) && search.finds(`${row.id} ${row.title}`.toLowerCase()));
    }
    empty.hidden = rows.some(([, line]) => !line.hidden);
  }

  search.element.value = wanted;
  filter();
  return [
    h("h1", { testid: "headline" }, `Requirements: ${coverageHeadline()}`),
    h("p.soft", "Criteria are counted, and requirements that have none. Those covered elsewhere are left out of the share."),
    h("section.card", tiles(STATUSES.filter((status) => counts[status]).map((status) => [status, counts[status]]))),
    h(
      "section.card",
      h("header.stack", search.element, statuses.element),
      h("ul.lines.requirements", rows.map(([, line]) => line)),
      empty,
    ),
  ];
}

function requirementLine(row, hasCriteria, results) {
  const linkLine = (link) => {
    const rounds = results.get(link.case);
    const result = rounds?.find((each) => each.failure) ?? rounds?.[0];
    const name = result ? h("a", { href: caseUrl(result) }, link.case) : link.case;
    return h("div.link", mark(link.status), h("span.soft", name, ` · ${link.text}`, link.why && ` (${link.why})`));
  };
  return h(
    `li${row.criterion_of ? ".criterion" : hasCriteria ? ".has-criteria" : ""}`,
    { testid: "requirement" },
    badge(row.status, `status-of-${row.id}`),
    h(
      "div.grow",
      h("div", { title: `${row.file}:${row.line}` }, h("code", row.id), row.title),
      row.elsewhere && h("div.link.soft", `Covered elsewhere: ${row.elsewhere}`),
      row.links.map(linkLine),
    ),
  );
}

if (run.coverage) pages.push({ name: "requirements", label: "Requirements", show: coveragePage });
