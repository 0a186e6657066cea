// A case's Oracle: each claim with its checks, the values seen and a picture of that moment.

const UNJUDGED = { unjudged: "not judged", todo: "not automated yet", manual: "for a person to check" };
const CHECK_STATUSES = { skipped: "left out", unjudged: "not checked" };

/** `entries` are those of steps.jsonl, and `pictures` those of pictures.jsonl. */
function oracleCard(result, entries, pictures, outline, reveal) {
  const judgements = Map.groupBy(entries, (entry) => entry.claim);
  const item = (claim, index) => {
    const own = judgements.get(index) ?? [];
    const judged = own.find((entry) => entry.status === "failed") ?? own[0];
    const planned = (outline?.checks?.[index] ?? []).map((check) => ({ ...check, status: "unjudged" }));
    const taken = pictures.filter((each) => each.claim === index && each.judged === judged?.time);
    const times = own.length > 1 && `the first ${judged.status === "ok" ? "" : "failure "}of ${own.length} times`;
    const aside = [UNJUDGED[claim.status], claim.reason, times].filter(Boolean).join(": ");
    return h(
      "li.claim",
      { id: `claim-${index + 1}`, testid: `claim-${claim.status}`, tabindex: -1 },
      mark(claim.status, UNJUDGED[claim.status]),
      h(
        "div.stack.grow",
        h("div.title", h("div.grow", h("h3", prose(claim.that)), aside && h("span.aside", prose(aside))), judged && timeLink(judged, reveal)),
        checkList(judged?.checks ?? planned),
        judged?.unlisted > 0 && h("p.remark", `And ${plural(judged.unlisted, "more check")}.`),
        taken.filter((each) => each.absent).map((each) => h("p.remark", { testid: "no-picture" }, `No picture: ${each.absent}.`)),
        claim.requirements.length > 0 && h("div.row", claim.requirements.map(requirementTag)),
      ),
      taken.some((each) => !each.absent) && h("div.stack.taken", taken.map((each) => claimPicture(result, each))),
    );
  };
  const header = h("header.row.wide", h("h2", "Oracle"), h("span.soft.end", result.held));
  return h("section.card", header, h("ol.claims", result.claims.map(item)));
}

function checkList(checks) {
  const line = (check) =>
    h(
      "li",
      { tone: check.status, testid: `check-${check.status}` },
      mark(check.status, CHECK_STATUSES[check.status]),
      h(
        "div.grow",
        h("span.words", prose(check.words)),
        check.if && h("div.remark", prose(check.status === "skipped" ? leftOutAs(check) : `Only if ${check.if}.`)),
        check.seen !== undefined && seenValue(check.seen),
        checkList((check.steps ?? []).map((inner) => ({ ...inner, status: check.status }))),
      ),
    );
  return checks.length > 0 && h("ul.checks", checks.map(line));
}

function claimPicture(result, { app, window, file, screen, changing }) {
  const subject = [screen === undefined ? "The window" : "The screen", window && `with the ${window}`, app && `of ${app}`];
  const caption = `${subject.filter(Boolean).join(" ")} at that moment${changing ? ", still changing" : ""}`;
  if (screen !== undefined) return h("figure", h("pre.screen", { testid: "screen", tabindex: 0 }, screen), h("figcaption", caption));
  return file && picture(fileUrl(result, file), caption);
}
