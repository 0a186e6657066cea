// The open case as a list of steps and claims, each of which can be run to, changed and tried again.

function scriptList() {
  const list = h("ol.script", { testid: "script", "aria-label": "Steps and claims" });
  let rowEditor = null; // of one row; it is kept as it is while the list changes around it
  let [shownLength, drawn] = [0, ""];

  function edit(row) {
    const trouble = h("div", { role: "alert" });
    const close = () => {
      rowEditor.element.remove();
      rowEditor = null;
      outlineStep("");
      post({ tried: null });
      show();
      list.querySelector(`[data-testid=edit][data-of="${row.number}"]`)?.focus();
    };
    const apply = (thenTry) =>
      ask("ChangeEntry", { number: row.number, text: text.box.value, then_try: thenTry }).then(
        (tried) => (tried?.held ? close() : showTried(tried, take)),
        (error) => trouble.replaceChildren(notice("failed", "Not changed", error.message, "edit-trouble")),
      );
    const take = (changed) => (text.set(changed), apply(true));
    const text = yamlBox("edited-step", "The step", { submit: () => apply(true), changed: outlineStep });
    const buttons = [
      button("Try it", "try-edit", () => apply(true), { kind: "primary", title: "Enter" }),
      button("Only change it", "keep-edit", () => apply(false)),
      button("Cancel", "cancel-edit", close),
    ];
    const onkeydown = (event) => event.key === "Escape" && !event.defaultPrevented && close();
    rowEditor?.element.remove();
    drawn = "";
    rowEditor = { number: row.number, text, take, element: h("div.stack.row-editor", { onkeydown }, text.element, trouble, h("div.row", buttons)) };
    text.set(row.text);
    show();
    text.box.focus();
    rowEditor.element.scrollIntoView({ block: "nearest" });
  }

  function item(row, index, script, editor) {
    const { number } = row;
    const failed = editor.failure?.number === number;
    const [ran, busy] = [index < script.done, !["ready", "ended"].includes(editor.state)];
    const why = ran ? (row.outdated ? "it ran before the case was changed" : "passed over") : "not run";
    const waits = row.unwritten ? ["todo", "not written yet"] : ["waiting", why];
    const [tone, label] = editor.running === number ? ["running"] : failed ? ["failed"] : ran && !row.passed_over && !row.outdated ? ["passed"] : waits;
    const act = (text, testid, title, work) => button(text, testid, work, { "data-of": number, title, "aria-label": `${title}, step ${index + 1}`, disabled: busy });
    const rerun = ran || editor.state === "ended";
    const runTo = () => order(rerun ? "RestartCase" : "RunOn", { until: index });
    const actions = h(
      "div.row.actions",
      act("⇥", "run-to", rerun ? "Start again and stop before this" : "Run and stop before this", runTo),
      act("Edit", "edit", "Edit", () => edit(board.get("script").rows.find((each) => each.number === number))),
      act("↑", "move-up", "Move up", () => order("MoveEntry", { number, by: -1 })),
      act("↓", "move-down", "Move down", () => order("MoveEntry", { number, by: 1 })),
      act("✕", "remove", "Remove", () => order("RemoveEntry", { number })),
    );
    const words = h(
      "div.grow",
      h("div", { testid: "words" }, row.claim && h("span.label", "Claim "), prose(row.words)),
      row.checks.map((check) => h("div.soft", prose(check))),
      row.doubt && h("div.doubt", { testid: "doubt" }, row.doubt),
      row.value && h("div.soft.mono.clamp", `→ ${row.value}`),
    );
    const attributes = { testid: row.claim ? "claim" : "step", tone, "data-of": number, "aria-current": index === script.done && "step" };
    return h(`li${row.claim ? ".claim" : ""}`, attributes, h("div.entry", mark(tone, label), words, actions));
  }

  function show() {
    const [script, editor] = [board.get("script"), board.get("editor")];
    const now = JSON.stringify([script, editor?.state, editor?.running, editor?.failure?.number, editor?.recording, rowEditor?.number]);
    if (now === drawn) return;
    drawn = now;
    if (!script || !editor) return void list.replaceChildren();
    const typing = rowEditor?.element.contains(document.activeElement) && document.activeElement;
    const hint = editor.recording ? "Use the app, and what you do appears here." : "Choose Record, or type a step.";
    rowEditor?.element.remove();
    redraw(list, script.rows.length ? script.rows.map((row, index) => item(row, index, script, editor)) : h("li.empty", hint));
    if (rowEditor) list.querySelector(`li[data-of="${rowEditor.number}"]`)?.append(rowEditor.element);
    if (rowEditor && !rowEditor.element.isConnected) rowEditor = null; // its step has gone
    if (typing) typing.focus({ preventScroll: true });
    if (script.done !== shownLength) list.scrollTop = (list.children[script.done - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
    shownLength = script.done;
  }

  follow(["script", "editor"], show);
  const mend = (number, text) => {
    edit(board.get("script").rows.find((row) => row.number === number));
    rowEditor.take(text);
  };
  return { element: list, mend, edited: () => rowEditor?.text };
}
