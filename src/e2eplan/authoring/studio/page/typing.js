// Typing a step or a target: completion, the elements that it finds, and the value that it yields.

const SUGGESTIONS = 8;
let vocabulary = null;

/** The words that could end the text before the caret, each as [word, meaning, what to insert], and where they start. */
function completions(text, isTarget) {
  const partial = text.match(/[\w-]*$/)[0];
  const before = text.slice(0, text.length - partial.length).replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '""');
  const stack = [{ key: isTarget ? "in" : null, text: "" }];
  const lastKey = (part) => part.match(/(\w+):\s*$/)?.[1];
  for (const letter of before) {
    const level = stack.at(-1);
    if (letter === "{") stack.push({ key: level.text.trim() ? lastKey(level.text) : level.key, text: "" });
    else if (letter === "}" && stack.length > 1) stack.pop();
    else level.text += letter;
  }
  const { key, text: own } = stack.at(-1);
  const { verbs, target } = vocabulary ?? { verbs: {}, target: {} };
  const used = [...own.matchAll(/(\w+):/g)].map((found) => found[1]);
  const keys = (meanings) => Object.entries(meanings).filter(([word]) => !used.includes(word)).map(([word, meaning]) => [word, meaning, `${word}: `]);
  let words = [];
  if (!(stack.length > 1 ? /(^|[,\n])\s*$/ : /(^|\n)\s*$/).test(own)) {
    words = (board.get("editor")?.names?.[lastKey(own)] ?? []).map((name) => [name, "", name]);
  } else if (key === null) {
    const verb = used.find((word) => Object.hasOwn(verbs, word));
    words = keys(verb ? verbs[verb].options : Object.fromEntries(Object.entries(verbs).map(([word, { meaning }]) => [word, meaning])));
  } else if (verbs[key]?.takes_target || ["in", "has", "frame", "to"].includes(key)) {
    words = stack.length > 1 ? keys(target) : [];
  }
  return { from: text.length - partial.length, words: words.filter(([word]) => word.startsWith(partial)).slice(0, SUGGESTIONS) };
}

/** A box for YAML. Enter submits, Shift+Enter starts a line, and Tab takes the marked word. */
function yamlBox(testid, label, { isTarget = false, submit, changed = () => {} }) {
  const list = h("ul.suggestions", { id: `${testid}-words`, role: "listbox", hidden: "" });
  const attributes = { testid, rows: 1, spellcheck: false, autocapitalize: "off", placeholder: label, "aria-label": label };
  const box = h("textarea.mono", { ...attributes, role: "combobox", "aria-controls": list.id, "aria-expanded": false });
  let offered = { words: [] };
  let marked = 0;
  let given = ""; // what was put there, and not typed

  function show(found = offered) {
    offered = found;
    const option = ([word, meaning], index) => {
      const onmousedown = (event) => {
        event.preventDefault();
        take(index);
      };
      const own = { id: `${list.id}-${index}`, role: "option", testid: "suggestion", "aria-selected": index === marked, onmousedown };
      return h("li", own, h("b.mono", word), h("span.soft", prose(meaning)));
    };
    list.replaceChildren(...offered.words.map(option));
    list.hidden = !offered.words.length;
    box.ariaExpanded = !list.hidden;
    box.setAttribute("aria-activedescendant", list.hidden ? "" : `${list.id}-${marked}`);
  }

  function typed() {
    marked = 0;
    box.rows = Math.min(12, box.value.split("\n").length);
    show(box.value ? completions(box.value.slice(0, box.selectionStart), isTarget) : { words: [] });
    changed(box.value);
  }

  function take(index) {
    box.setRangeText(offered.words[index][2], offered.from, box.selectionStart, "end");
    typed();
  }

  box.addEventListener("input", typed);
  box.addEventListener("blur", () => show({ words: [] }));
  box.addEventListener("focus", async () => {
    if (vocabulary) return;
    vocabulary = await ask("ListWords").catch(() => null);
    if (document.activeElement === box && box.value !== given) typed();
  });
  box.addEventListener("keydown", (event) => {
    const count = offered.words.length;
    const moves = { ArrowDown: 1, ArrowUp: count - 1 };
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) {
      show({ words: [] });
      submit(box.value, event);
    } else if (!count) return;
    else if (event.key === "Tab" && !event.shiftKey) take(marked);
    else if (event.key === "Escape") show({ words: [] });
    else if (event.key in moves) {
      marked = (marked + moves[event.key]) % count;
      show();
    } else return;
    event.preventDefault();
  });
  const set = (text) => {
    box.value = given = text;
    typed();
    show({ words: [] });
  };
  return { element: h("div.typing", box, list), box, set };
}

/** Outlines what a typed target, or the target of a typed step, finds. Resolves to that, or to the reason why not. */
async function outline(text, fields) {
  const found = text.trim() ? await ask("FindTarget", { text, ...fields }).catch((error) => ({ error: error.message })) : null;
  post({ outlined: found?.boxes ?? null });
  return found;
}

const outlineStep = latestOnly((text) => outline(text, { in_step: true }));

const whenAppStarts = (forget) => follow(["editor"], () => board.get("editor")?.state === "starting" && forget());

/** Shows why something that is not part of the case has failed, until the next thing is asked for. */
const showTried = (tried, take) => post({ tried: tried?.failure ? { failure: tried.failure, take } : null, justSaved: null });

function stepConsole() {
  const result = h("div.stack", { "aria-live": "polite" });
  const tryIt = async (keep) => {
    if (!step.box.value.trim()) return;
    try {
      const tried = await ask("TryTyped", { text: step.box.value, keep });
      const { held, value } = tried ?? {};
      showTried(tried, (text) => (step.set(text), tryIt(keep)));
      const yielded = value ? h("pre.code", { testid: "value", tabindex: 0 }, value) : h("p.soft", { testid: "value" }, "It succeeded.");
      result.replaceChildren(held ? yielded : h("p.soft", { testid: "typed-trouble" }, tried ? "It failed." : "It was stopped."));
      if (held && keep) step.set("");
    } catch (error) {
      result.replaceChildren(notice("failed", "Not tried", error.message, "typed-trouble"));
    }
  };
  const submit = (_, event) => tryIt(event.ctrlKey || event.metaKey);
  const step = yamlBox("typed-step", "Type a step, such as click: {text: Save}", { submit, changed: outlineStep });
  const buttons = [
    button("Try", "try-typed", () => tryIt(false), { title: "Enter" }),
    button("Try and add", "add-typed", () => tryIt(true), { title: "Ctrl+Enter" }),
  ];
  whenAppStarts(() => result.replaceChildren());
  return { element: h("div.stack.console", step.element, h("div.row", buttons), result), step };
}

/** The box in which a target is typed, or shown once it has been picked. */
function targetFinder(step, steps) {
  const count = h("span.soft", { testid: "found", "aria-live": "polite" });
  const others = h("div.row");
  let [app, first] = ["", null];
  const changed = latestOnly(async (text) => {
    const found = await outline(text, { app });
    first = found?.count === 1 ? found.boxes[0] : null;
    count.replaceChildren(h("span", found && (found.error ? prose(found.error) : `It finds ${plural(found.count, "element")}${found.maybe_more ? " or more" : ""}.`)));
  });
  const target = yamlBox("target", "Type a target, such as {role: button}", { isTarget: true, submit: changed, changed });
  const claim = () => {
    if (!first) return complain(new Error("type or pick a target that finds one element"));
    const [window, x, y, width, height] = first;
    return order("PointAt", { window, x: x + width / 2, y: y + height / 2, purpose: "claim" }).then((offers) => offers && claimDialog(offers));
  };
  const use = async () => {
    const [box, edited] = [steps.edited() ?? step, steps.edited()?.box.value];
    const text = edited ? await order("PutTarget", { text: edited, target: target.box.value }) : `click: ${target.box.value}${app ? `\napp: ${app}` : ""}`;
    if (text) box.set(text);
    box.box.focus();
  };
  const picked = ({ targets, app: its }) => {
    app = its ?? "";
    target.set(targets[0]);
    const other = (text) => button(text, "other-target", () => target.set(text), { kind: "chip.mono" });
    others.replaceChildren(...(targets.length > 1 ? targets.map(other) : []));
  };
  whenAppStarts(() => picked({ targets: [""] }));
  const buttons = [button("Put into the step", "use-target", use), button("Claim", "claim-target", claim)];
  return { element: h("div.card.finder", h("div.stack", target.element, h("div.row", buttons, count), others)), picked };
}
