// Why a case failed: the claim, the plan's line, expected beside actual, pictures and the hint. It needs only elements.js.

const PICTURES = { expected: "Expected", actual: "Actual", diff: "Difference" };

/**
 * `failure` is what `failure_for_page` makes. Each option may be left out: `urlOf(name)` gives the address of one of the
 * case's files, `tagOf(id)` shows a requirement, and `locate()` leads to the failure's place in a timeline.
 */
function failureCard(result, failure, { urlOf, tagOf = (id) => h("span.tag", id), locate } = {}) {
  const claim = result.claims[failure.claim];
  const images = urlOf ? failure.images : {};
  const pictures = Object.keys(PICTURES).filter((kind) => images[kind]);
  const explanation = h(
    "div.stack",
    h("div", { testid: "message" }, h("p.said", prose(failure.message), " "), h("pre", failure.details.map(detailLine))),
    failure.sides && sides(failure.sides),
    failure.demand && demandBesideActual(failure.demand),
    pictures.length > 0 && h("div.pictures", pictures.map((kind) => picture(urlOf(images[kind]), PICTURES[kind]))),
    failure.place && sourceLines([failure.place, ...failure.called_from]),
    failure.hint && notice("blocked", LABELS.hint, failure.hint, "hint"),
    Object.entries(failure.last).map(lastLines),
  );
  const others = Object.entries(images).filter(([kind]) => kind.startsWith("screen of "));
  return h(
    "section.card.failure",
    { tone: ["known", "blocked"].includes(result.verdict) ? result.verdict : "failed", testid: "failure" },
    h(
      "header.row.wide",
      h("h2", prose(claim?.that ?? "The case stopped here")),
      claim?.requirements.map((id) => tagOf(id)),
      locate && h("button.quiet.end", { type: "button", testid: "locate", onclick: locate }, "Show in the timeline"),
    ),
    h("div.beside", explanation, images.screen && picture(urlOf(images.screen), "Screen at the failure")),
    others.length > 0 && h("div.pictures.beside", others.map(([kind, file]) => picture(urlOf(file), `The ${kind}`))),
  );
}

/** A backtick in a quoted value, a diff or a screen is the app's own. */
const detailLine = (line) => [/^[a-z`][^"\n]*$/i.test(line) ? prose(line) : line, "\n"];

const lastLines = ([heading, lines]) =>
  h("div", h("div.label", heading), h("pre.code", { testid: "log-tail" }, lines.join("\n")));

function sourceLines(places) {
  const lines = (place, index) => {
    const letters = [...place.source];
    const [from, to] = [place.column - 1, place.column - 1 + place.length];
    const [before, cause, after] = [[0, from], [from, to], [to]].map((range) => letters.slice(...range).join(""));
    return [
      h("div.mono.soft", `${index ? `${LABELS.caller} ` : ""}${place.file}:${place.line}:${place.column}`),
      place.source && h("pre", h("span.number", place.line), before.trimStart(), index ? cause : h("u", cause), after),
    ];
  };
  return h("div.code", { testid: "source" }, places.map(lines));
}

function sides(rows) {
  const cell = (text, other, differs, tone, testid) =>
    differs && text !== null ? h("pre", { tone, testid }, highlighted(text, other)) : h("pre", text);
  const cells = rows.map(([expected, actual, differs]) => [
    cell(expected, actual, differs, "passed", "expected"),
    cell(actual, expected, differs, "failed", "actual"),
  ]);
  return h("div.sides", h("div.label", "Expected"), h("div.label", "Actual"), cells);
}

/** For a matcher that asks for no one value, so that there is no difference to mark. Odd parts of `actual` offend. */
function demandBesideActual({ label, wanted, actual }) {
  return h(
    "div.sides",
    h("div.label", { testid: "demand" }, label),
    h("div.label", "Actual"),
    h("pre", { testid: "expected" }, wanted),
    h("pre", { testid: "actual" }, actual.map((part, index) => (index % 2 ? h("mark", { tone: "failed" }, part) : part))),
  );
}

/** Marks what lies between the start and the end that two lines share. */
function highlighted(text, other) {
  if (other === null) return text;
  const [own, theirs] = [[...text], [...other]];
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from, to) => own.slice(from, to).join("");
  return [part(0, start), h("mark", part(start, own.length - end)), part(own.length - end)];
}
