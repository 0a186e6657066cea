// The dialogs in which a case is begun, a claim is made and a case is saved.

/** `submit()` may throw, and the dialog then stays open with the reason. */
function formDialog(title, label, body, submit, closed = () => {}) {
  const trouble = h("div", { role: "alert" });
  const confirm = h("button.primary", { testid: "confirm" }, label);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.ariaDisabled === "true") return;
    confirm.ariaDisabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      trouble.replaceChildren(notice("failed", "Not done", error.message, "trouble"));
    }
    confirm.ariaDisabled = false;
  };
  const buttons = h("div.row", confirm, button("Cancel", "cancel", () => dialog.close()));
  const form = h("form.stack", { onsubmit }, h("h2", title), body, trouble, buttons);
  const dialog = h("dialog.form", { "aria-label": title, onclose: () => (dialog.remove(), closed()) }, form);
  document.body.append(dialog);
  dialog.showModal();
}

function textInput(testid, value, more = {}) {
  return Object.assign(h("input", { type: "text", testid, autocomplete: "off", ...more }), { value });
}

function choiceOf(testid, options, onchange = () => {}) {
  return h("select", { testid, onchange }, options.map(([value, label]) => h("option", { value }, label)));
}

const unsavedWarning = () =>
  board.get("script")?.saved === false && notice("blocked", "Not saved", "The open case has changes, which will be lost.", "unsaved");

/** Opens a case of a plan on the editor, or without one begins a new case. It asks only what it must. */
function openDialog(existing) {
  const apps = board.get("catalogue")?.apps ?? [];
  const suggestions = h("datalist", { id: "apps" }, apps.map((value) => h("option", { value })));
  const app = textInput("app", apps[0] ?? ".", { list: "apps" });
  const appField = field("App", app, "A name from e2e.yaml, an Electron project's folder, a built web folder or a URL.");
  const chosenPlan = () => existing?.plan ?? plans().find(({ file }) => file === plan.value);
  const needsApp = () => !chosenPlan()?.has_app && (!existing || existing.verdict === "todo");
  const options = [["", "A new plan"], ...plans().map(({ file }) => [file, file])];
  const plan = choiceOf("plan", options, () => (appField.hidden = !needsApp()));
  const open = async () => {
    const fields = { plan: chosenPlan()?.file ?? "", case: existing?.id ?? "", app: needsApp() ? app.value : "" };
    keepWords(null);
    await ask("OpenCase", { ...fields, until: existing ? existing.until : 0, recording: !existing || existing.verdict === "todo" });
    location.hash = "editor";
  };
  if (existing && !needsApp() && !unsavedWarning()) return open().catch(complain);
  appField.hidden = !needsApp();
  const planField = !existing && field("Plan", plan, "The case gets that plan's app, fixtures and set-up.");
  return formDialog(existing ? `Open ${existing.id}` : "New case", "Open the app", [planField, appField, suggestions, unsavedWarning()], open);
}

function closeDialog() {
  const close = () => {
    location.hash = board.get("script")?.key ? `case=${encoded(board.get("script").key)}` : "";
    order("CloseCase");
  };
  return unsavedWarning() ? formDialog("Close the app", "Close without saving", unsavedWarning(), close) : close();
}

/** `offers` are the claims that hold now, the best first. */
function claimDialog(offers) {
  const unwritten = board.get("script").rows.filter((row) => row.unwritten);
  const that = textInput("that", offers[0].that, { required: "" });
  const thatField = field("Claim", that, "One sentence that says what must be true.");
  const expect = h("textarea.mono", { testid: "expect", rows: 4, spellcheck: false, "aria-label": "The checks as YAML" }, offers[0].expect);
  const options = [...unwritten.map(({ number, words }) => [number, words]), ["", "A new claim"]];
  const fills = choiceOf("fills", options, () => (thatField.hidden = Boolean(fills.value)));
  thatField.hidden = unwritten.length > 0;
  let chosen = offers[0];
  const offer = (each, index) => {
    const onchange = () => {
      chosen = each;
      if (offers.some((other) => other.that === that.value)) that.value = each.that;
      expect.value = each.expect;
    };
    const radio = Object.assign(h("input", { type: "radio", name: "offer", onchange }), { checked: index === 0 });
    const leftOut = each.left_out.map((name) => `\`${name}\``).join(", ");
    const note = leftOut && h("div.soft", { testid: "left-out" }, prose(`It leaves out ${leftOut}, which may differ in another run.`));
    return h("label.offer", { testid: "offer" }, radio, h("span", each.checks.map((check) => h("div", prose(check))), note));
  };
  const body = [
    h("fieldset.stack", h("legend.label", "What to check"), offers.map(offer)),
    unwritten.length > 0 && field("It checks", fills),
    thatField,
    h("details", h("summary.soft", "Change the checks"), expect),
  ];
  formDialog("Make a claim", "Add the claim", body, async () => {
    const tried = await ask("AddClaim", { that: that.value, expect: expect.value, before: chosen.before, fills: fills.value ? Number(fills.value) : null });
    if (!tried?.held) throw new Error(`It does not hold now: ${tried?.reason ?? "it was stopped"}`);
  });
}

/** What was typed into the Save dialog, which outlives a reload of the tab. Null forgets it. */
const keepWords = (words) => sessionStorage.setItem("words", JSON.stringify(words));
const keptWords = () => JSON.parse(sessionStorage.getItem("words"));

function saveDialog() {
  const script = { ...board.get("script"), ...keptWords() };
  const slug = (text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 6).join("-");
  const id = textInput("id", script.id, { required: "" });
  let named = Boolean(script.id) && script.id !== slug(script.what) || Boolean(script.key);
  id.addEventListener("input", () => (named = true));
  const sentence = (testid, text, more) => h("textarea", { testid, rows: 2, required: "", ...more }, text);
  const what = sentence("what", script.what, { oninput: () => named || (id.value = slug(what.value)) });
  const why = sentence("why", script.why);
  const plan = textInput("plan", script.file ?? "", { placeholder: "plans/ID.yaml" });
  const body = [
    field("What", what, "What the case shows."),
    field("Why", why, "What could go wrong if it did not hold."),
    field("Id", id, script.key && "With another id it is saved as a new case, beside this one."),
    !script.plan && field("Plan", plan, "Leave it empty for a file that is named after the case."),
  ];
  const keep = (isOpen) => keepWords({ id: id.value, what: what.value, why: why.value, file: plan.value, isOpen });
  let isSaved = false;
  for (const box of [id, what, why, plan]) box.addEventListener("input", () => keep(true));
  const submit = async () => {
    const saved = await ask("SaveCase", { id: id.value, what: what.value, why: why.value, plan: plan.value });
    isSaved = true;
    if (!saved.todo) order("RunCases", { keys: [saved.key], plans: [saved.plan], prove: true });
    post({ saved, justSaved: true, tool: null });
  };
  formDialog(script.plan ? `Save in ${script.plan}` : "Save the case", "Save and prove", body, submit, () => (isSaved ? keepWords(null) : keep(false)));
}

follow(["script"], () => board.has("script") && keptWords()?.isOpen && !document.querySelector("dialog") && saveDialog());
