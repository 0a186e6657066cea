// A case's How: the steps that ran, from its journal, and those that did not, from its outline.

const STEPS_AT_ONE_LEVEL = 200;
const STEPS_OPEN_AT_FIRST = 6;

/** Each journal entry as `{entry, steps}`. A step is written when it ends, so after the steps inside it. */
function stepTree(entries) {
  const open = [];
  for (const entry of entries) {
    const inner = open.findLastIndex((node) => node.entry.depth <= entry.depth) + 1;
    open.push({ entry, steps: open.splice(inner) });
  }
  return open;
}

const unrun = (planned) => ({ planned, steps: (planned.steps ?? []).map(unrun) });
const hasStopped = (node) => node?.entry?.status === "failed";
const holdsASentence = (planned) => planned?.steps?.some((step) => step.todo || holdsASentence(step));

/** The steps that ran, and then those of `planned` that they did not reach. A loop runs `planned` again and again. */
function withTheRest(nodes, planned = []) {
  // Each try of a `retry` runs all of `planned`.
  if (nodes[0]?.entry.is_a_try) return nodes.map((node) => ({ ...node, steps: withTheRest(node.steps, planned) }));
  const ran = nodes.filter((node) => node.entry.words);
  const last = ran.at(-1);
  const automated = planned.filter((step) => !step.todo);
  if (!last) return [...nodes, ...planned.map(unrun)];
  let at = planned.indexOf(automated[(ran.length - 1) % automated.length]);
  if (planned[at]?.line !== last.entry.line) at = planned.findLastIndex((step) => step.line === last.entry.line);
  if (at < 0) return [...planned.filter((step) => step.todo).map(unrun), ...nodes];
  for (const node of ran) {
    const own = node === last ? planned[at] : automated[ran.indexOf(node)];
    if ((node === last && hasStopped(last)) || holdsASentence(own)) node.steps = withTheRest(node.steps, own.steps);
  }
  const sentencesBefore = (node) => {
    const place = ran.indexOf(node);
    if (place < 0 || automated.length === planned.length) return [];
    return planned.slice(planned.indexOf(automated[place - 1]) + 1, planned.indexOf(automated[place])).map(unrun);
  };
  return [...nodes.flatMap((node) => [...sentencesBefore(node), node]), ...planned.slice(at + 1).map(unrun)];
}

/** `reveal(entry)` leads to the timeline, and `showClaim(index)` to a claim. */
function howCard(result, entries, outline, { reveal, showClaim }) {
  const tree = stepTree(entries);
  const ofPhase = (phase) => {
    const nodes = tree.filter((node) => node.entry.phase === phase);
    // A later case of a shared session has no set-up of its own.
    return phase === "how" || !tree.length || hasStopped(nodes.at(-1)) ? withTheRest(nodes, outline?.[phase]) : nodes;
  };
  const hasRun = tree.length > 0;

  function stepList(nodes) {
    const hidden = nodes.length - STEPS_AT_ONE_LEVEL;
    const from = Math.max(0, Math.min(hidden, nodes.findIndex(hasStopped) - STEPS_AT_ONE_LEVEL / 2));
    const gap = (count) => count > 0 && h("li.step.soft", `${plural(count, "more step")}: see steps.jsonl`);
    const shown = nodes.slice(from, from + STEPS_AT_ONE_LEVEL);
    return h("ol.steps", gap(from), shown.map((node, index) => stepLine(node, from + index + 1)), gap(hidden - from));
  }

  function stepLine({ entry, planned, steps }, number) {
    const step = entry ?? planned;
    const judged = steps.find((node) => node.entry?.claim >= 0)?.entry; // a soft claim fails, and its step does not
    const [tone, status] = stepStatus(step, judged ?? entry);
    const claim = (judged ?? planned)?.claim;
    const inner = claim >= 0 ? [] : steps;
    const line = h(
      "div.line",
      h("span.time.ordinal", `${number}`),
      mark(tone, status),
      h(
        "div.grow",
        h("span.words", { testid: "step-words" }, claim >= 0 ? claimLink(claim) : wordsOf(step)),
        (tone === "todo" || (!entry && hasRun)) && h("span.aside", status),
        step.if && h("div.remark", { testid: "step-condition" }, prose(entry ? leftOutAs(step) : `Only if ${step.if}.`)),
        step.note && h("div.remark", prose(step.note)),
        saysMore(step) && seenValue(step.value),
        typeof step.screenshot === "string" && picture(fileUrl(result, step.screenshot), "Screenshot"),
      ),
      entry && entry.status !== "skipped" && timeLink(entry, reveal),
    );
    const isOpen = inner.length <= STEPS_OPEN_AT_FIRST || tone === "failed";
    const attributes = { tone, testid: `step-${status.replaceAll(" ", "-")}` };
    return h(entry ? "li.step" : "li.step.unrun", attributes, line, fold(plural(inner.length, "step"), inner, isOpen));
  }

  function claimLink(index) {
    const onclick = () => showClaim(index);
    return ["Claim: ", h("button.link", { type: "button", testid: "to-claim", onclick }, prose(result.claims[index]?.that))];
  }

  function fold(label, nodes, isOpen) {
    if (!nodes.length) return null;
    const details = h("details.fold", isOpen ? { open: "" } : {}, h("summary", label));
    const fill = () => details.append(stepList(nodes));
    if (isOpen) fill();
    else details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  const around = (label, nodes) => fold(`${label}: ${plural(nodes.length, "step")}`, nodes, nodes.some(hasStopped));
  const how = ofPhase("how");
  const body = [
    around("Set-up", [...ofPhase("prepare"), ...ofPhase("setup")]),
    how.length > 0 && stepList(how),
    around("Clean-up", ofPhase("teardown")),
  ];
  return body.some(Boolean) && card("How", h("div.how", { testid: "how" }, body));
}

function stepStatus(step, entry) {
  if (!entry) return step.todo ? ["todo", "not automated yet"] : ["unjudged", "not run"];
  if (entry.ended) return ["skipped", "ended the case"];
  return { ok: ["passed", "done"], skipped: ["skipped", "left out"] }[entry.status] ?? ["failed", "failed"];
}

// Evidence of the first release has only a step's summary, which is YAML.
function wordsOf({ words, summary }) {
  if (words) return prose(words);
  return /^\w+(:|$)/.test(summary) ? h("code", summary) : prose(String(summary).replace(/^./, (first) => first.toUpperCase()));
}

const leftOutAs = (step) => `Left out, as its condition ${step.if} did not hold.`;
const saysMore = ({ value, words }) => value && value !== "null" && !(value === "true" && words?.startsWith("Check"));
const seenValue = (value) => h("div.seen", h("span.label", "Seen"), h("code", { testid: "seen" }, value));

function timeLink(entry, reveal) {
  const took = clockTime(entry.ms / 1000);
  const attributes = { type: "button", title: "Show in the timeline", "aria-label": `${took}: show in the timeline` };
  return h("button.link.time", { ...attributes, testid: "to-timeline", onclick: () => reveal(entry) }, took);
}
