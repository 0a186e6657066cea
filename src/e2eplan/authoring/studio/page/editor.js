// The page of the open case: its steps beside its app, with the controls that run, record and save it.

const STATES = { starting: "Starting", running: "Running", ready: "Paused", ended: "The app has ended", lost: "Not open", closing: "Closing" };
const TOOLS = {
  use: ["Use", "Your clicks and keys go to the app."],
  pick: ["Pick", "Point at an element to get its target."],
  claim: ["Claim", "Point at an element to make a claim about it."],
};

const caseTitle = () => board.get("script")?.id || board.get("opened")?.id || "New case";

function controls(editor, script) {
  const ready = editor.state === "ready";
  const editable = ready || editor.state === "ended";
  const ahead = script ? script.rows.slice(script.done).findIndex((row) => !row.passed_over) : -1;
  const record = () => order("SetRecording", { on: !board.get("editor").recording });
  const isLast = script?.rows.slice(script.done + ahead + 1).every((row) => row.passed_over);
  const next = () => order("RunOn", { until: isLast ? null : script.done + ahead + 1 });
  // A recording goes on from where it was, but not through the step that ended the app.
  const again = () => order("RestartCase", { until: board.get("editor").recording ? Math.max(0, board.get("script").done - !ready) : 0 });
  const { can_undo: canUndo, can_redo: canRedo } = board.get("history") ?? {};
  const state = ready && editor.recording ? "Recording" : STATES[editor.state];
  return [
    h("div.grow", h("h1", { testid: "title" }, caseTitle()), h("span.soft", script?.plan ?? board.get("opened")?.plan, script?.saved === false && `${script.plan && ", "}not saved`)),
    h("span.badge", { tone: { ready: editor.recording ? "failed" : "planned", ended: "blocked", lost: "blocked" }[editor.state] ?? "skipped", testid: "state", role: "status" }, state),
    h(
      "div.row",
      button("Undo", "undo", () => order("Undo"), { disabled: !(editable && canUndo), title: "Ctrl+Z" }),
      button("Redo", "redo", () => order("Undo", { again: true }), { disabled: !(editable && canRedo), title: "Ctrl+Shift+Z" }),
      button("● Record", "record", record, { kind: "quiet.record", disabled: !ready, "aria-pressed": Boolean(editor.recording) }),
      button("Step", "step-once", next, { disabled: !ready || ahead < 0, "data-until": `${script?.done + ahead} ${isLast}` }),
      editor.state === "running"
        ? button("Pause", "continue", () => order("Halt"))
        : button("Continue", "continue", () => order("RunOn"), { disabled: !ready || editor.finished || !script?.rows.length }),
      button("Start again", "restart", again, { disabled: editor.state === "closing" }),
      button("Save…", "save", saveDialog, { kind: "primary", disabled: !editable }),
      button("Close", "close", closeDialog),
    ),
  ];
}

/** One click on an offer puts its target into the step, by way of `take(text)`. */
function failureWithOffers({ failure, result, offers }, take) {
  const offer = ({ target, element, text }) => h("div.row", button(target, "meant", () => take(text), { kind: "chip.mono", "data-of": text }), h("span.soft.name", element));
  const card = failure ? failureCard(result, failure) : notice("blocked", result.verdict, result.reason);
  if (offers.length) card.querySelector("[data-testid=message]").before(h("div.stack.meant", h("b", "Did you mean one of these? Choose it to put it into the step."), offers.map(offer)));
  return card;
}

/** The answer to what was just done. */
function editorNotices(editor, script, steps) {
  const [{ failure }, tried] = [editor, board.get("tried")];
  const [saved, run] = [board.get("saved"), board.get("run")];
  const isOurs = script?.key && script.saved && run?.proving === script.key;
  const secrets = isOurs && saved?.key === script.key && saved.secrets.map((name) => `\`${name}\``).join(", ");
  const ofSaving = [
    isOurs && runStatus(script.key),
    saved?.todo && saved.key === script?.key && script.saved && notice("todo", "Saved", "It stays `todo` until each of its claims is written."),
    secrets && notice("manual", "Secret", `The password is not in the plan. Outside the studio, set ${secrets} in the environment.`, "secrets"),
  ];
  return [
    board.has("justSaved") && ofSaving,
    editor.state === "starting" && editor.doing && h("p.soft", editor.doing),
    editor.problem && notice("failed", "The app did not open", editor.problem, "problem"),
    editor.problem && !script?.rows.length && h("div", button("Choose another app", "choose-again", () => openDialog())),
    editor.state === "ended" && !editor.problem && notice("blocked", "The app has ended", "Your steps are kept. Save them, or start again."),
    tried ? failureWithOffers(tried.failure, (text) => board.get("tried").take(text)) : failure && failureWithOffers(failure, (text) => steps.mend(board.get("editor").failure.number, text)),
    editor.finished && !isOurs && notice("passed", "All held", "Every step and claim succeeded in this app. Only a fresh run gives a verdict.", "finished"),
    !board.has("justSaved") && ofSaving,
    editor.remarks?.toReversed().map((remark) => notice("blocked", "Note", remark, "remark")),
  ];
}

/** What the app asks of the person: a dialog, a menu that popped up, or a list to choose from. */
function questionCard({ id, kind, title, choices, asks_for: wanted }) {
  const reply = (value) => order("AnswerQuestion", { question: id, reply: value });
  const hints = { text: "Your answer", path: "A path, from the workspace", paths: "Paths from the workspace, one on each line" };
  const text = wanted !== "choice" && h(wanted === "paths" ? "textarea" : "input", { testid: "reply", placeholder: hints[wanted], "aria-label": hints[wanted] });
  const onsubmit = (event) => {
    event.preventDefault();
    reply(wanted === "paths" ? text.value.split("\n").filter((line) => line.trim()) : text.value);
  };
  const answers = text ? [h("button.primary", { testid: "choice" }, "OK")] : choices.map((label, index) => button(label, "choice", () => reply(index)));
  const dismiss = button("Dismiss", "dismiss", () => reply(null), { kind: "quiet.end" });
  const attributes = { testid: "question", "data-of": id, role: "alertdialog", "aria-label": title || kind, onsubmit };
  return h("form.card.question", attributes, h("div.stack", h("span.label", kind), title && h("b", title), text, h("div.row", answers, dismiss)));
}

/** The application's menus are not in its picture, so they are listed here. */
async function menuDialog(app) {
  const menus = await order("ListMenus", { app });
  if (!menus) return;
  const item = (parents) => ({ label, enabled, checked, items }) => {
    const path = [...parents, label];
    if (items?.length) return h("li", h("details", h("summary", { testid: "menu-item" }, label), h("ul", items.map(item(path)))));
    const choose = () => {
      dialog.close();
      order("ChooseMenu", { app, path });
    };
    return h("li", button(`${checked ? "✓ " : ""}${label}`, "menu-item", choose, { kind: "plain", disabled: !enabled }));
  };
  const list = menus.length ? h("ul.menus", menus.map(item([]))) : h("p.empty", "The app has no menus.");
  const restart = (label, way) =>
    button(label, `restart-${way}`, async () => {
      dialog.close();
      const tried = await order("TryTyped", { text: JSON.stringify({ restart: way, ...(app && { app }) }), keep: board.get("editor").recording });
      if (tried && !tried.held) complain(new Error(tried.reason));
    });
  const restarts = h("div.row", restart("Quit and reopen the app", "quit"), restart("Kill and reopen it", "kill"));
  const header = h("div.row", h("h2", "Menus"), button("Close", "cancel", () => dialog.close(), { kind: "quiet.end" }));
  const dialog = h("dialog.form", { "aria-label": "Menus", onclose: () => dialog.remove() }, h("div.stack", header, list, restarts));
  document.body.append(dialog);
  dialog.showModal();
}

function tools(editor) {
  const choice = ([name, [label, title]]) => button(label, `tool-${name}`, () => post({ tool: name }), { title, "aria-pressed": tool() === name });
  const menus = (app) => button(app ? `Menus of ${app}` : "Menus", "menus", () => menuDialog(app), { disabled: !takesInput(), "data-of": app });
  return [
    h("div.segments", { role: "group", "aria-label": "What the pointer does" }, Object.entries(TOOLS).map(choice)),
    h("span.soft", TOOLS[tool()][1]),
    h("div.row.end", (editor.apps?.length ? editor.apps : [""]).map(menus)),
  ];
}

function editorPage() {
  const [head, notices, toolbar, questions, guide] = ["header.row.wide", "div.stack.notices", "div.row.wide", "div.stack.questions", "div"].map((tag) => h(tag));
  const typed = stepConsole();
  const steps = scriptList();
  const finder = targetFinder(typed.step, steps);
  const claimButton = (event) => {
    const claim = () => order("OfferForTraffic", { event: event.number }).then((offers) => offers && claimDialog(offers));
    return event.tone === "fixture" && button("Claim", "claim-traffic", claim);
  };

  function show() {
    const [editor, script] = [board.get("editor"), board.get("script")];
    if (!editor) return;
    redraw(head, controls(editor, script));
    const hadProof = notices.querySelector("[data-testid=proof]");
    redraw(notices, editorNotices(editor, script, steps));
    if (!hadProof) notices.querySelector("[data-testid=proof]")?.scrollIntoView({ block: "nearest" });
    finder.element.hidden = tool() !== "pick";
    redraw(toolbar, tools(editor));
    const sentences = script?.sentences ?? [];
    redraw(guide, sentences.length > 0 && h("div.guide", h("span.label", "To do"), h("ol", sentences.map((sentence) => h("li", prose(sentence))))));
    const before = questions.firstChild;
    redraw(questions, (editor.questions ?? []).map(questionCard));
    if (questions.firstChild !== before) questions.querySelector("input, textarea, button")?.focus();
  }

  follow(["editor", "script", "opened", "history", "run", "saved", "tool", "tried", "justSaved"], show);
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || event.target.closest("input, textarea, dialog") || !head.offsetParent) return;
    head.querySelector(`[data-testid=${event.shiftKey ? "redo" : "undo"}]`).click();
  });
  return h(
    "div.editor",
    head,
    h("section.card.steps", { "aria-label": "The case" }, guide, steps.element, typed.element),
    h(
      "section.app",
      { "aria-label": "The app" },
      h("div.card.viewer", toolbar, questions, screens(finder.picked)),
      h("div.answers", h("div.stack.answer", finder.element, notices), feedCard("editor/feed/", () => "editor/feed", claimButton).element),
    ),
  );
}
