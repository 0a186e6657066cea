// Why a case failed: the claim, the plan's line, expected beside actual, pictures and the hint.

const PICTURES = { expected: "Expected", actual: "Actual", diff: "Difference" };

function failureCard(result, failure) {
  const claim = result.claims[failure.claim];
  const pictures = Object.keys(PICTURES).filter((kind) => result.folder && failure.images[kind]);
  const explanation = h(
    "div.stack",
    h("pre", { testid: "message" }, [failure.message, ...failure.details].join("\n")),
    failure.place && sourceLines([failure.place, ...failure.called_from]),
    failure.sides && sides(failure.sides),
    pictures.length > 0 &&
      h("div.pictures", pictures.map((kind) => picture(result, failure.images[kind], PICTURES[kind]))),
    failure.hint && notice("blocked", "Check first", failure.hint, "hint"),
    failure.log_tail.length > 0 &&
      h("details", h("summary.soft", "The end of the app's log"), h("pre.code", failure.log_tail.join("\n"))),
  );
  const screen = result.folder && failure.images.screen;
  const others = Object.entries(failure.images).filter(([kind]) => result.folder && kind.startsWith("screen of "));
  return h(
    "section.card.failure",
    { tone: result.verdict === "known" ? "known" : "failed", testid: "failure" },
    h("header.row.wide", h("h2", claim?.that ?? "The case stopped here"), claim?.requirements.map(requirementTag)),
    h("div.beside", explanation, screen && picture(result, screen, "Screen at the failure")),
    others.length > 0 && h("div.pictures.beside", others.map(([kind, file]) => picture(result, file, `The ${kind}`))),
  );
}

function sourceLines(places) {
  const lines = (place, index) => {
    const letters = [...place.source];
    const [from, to] = [place.column - 1, place.column - 1 + place.length];
    const [before, cause, after] = [[0, from], [from, to], [to]].map((range) => letters.slice(...range).join(""));
    return [
      h("div.mono.soft", `${index ? "used at " : ""}${place.file}:${place.line}:${place.column}`),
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
