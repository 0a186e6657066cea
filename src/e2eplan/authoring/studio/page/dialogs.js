// The dialogs in which a case is begun, a claim is made and a case is saved.

/** `submit()` may throw, and the dialog then stays open with the reason. */
function formDialog(title, label, body, submit) {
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
  const dialog = h("dialog.form", { "aria-label": title, onclose: () => dialog.remove() }, form);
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
  const offer = (each, index) => {
    const onchange = () => {
      if (offers.some((other) => other.that === that.value)) that.value = each.that;
      expect.value = each.expect;
    };
    const radio = Object.assign(h("input", { type: "radio", name: "offer", onchange }), { checked: index === 0 });
    return h("label.offer", { testid: "offer" }, radio, h("span", each.checks.map((check) => h("div", prose(check)))));
  };
  const body = [
    h("fieldset.stack", h("legend.label", "What to check"), offers.map(offer)),
    unwritten.length > 0 && field("It checks", fills),
    thatField,
    h("details", h("summary.soft", "Change the checks"), expect),
  ];
  formDialog("Make a claim", "Add the claim", body, async () => {
    const tried = await ask("AddClaim", { that: that.value, expect: expect.value, fills: fills.value ? Number(fills.value) : null });
    if (!tried?.held) throw new Error(`It does not hold now: ${tried?.reason ?? "it was stopped"}`);
  });
}

function saveDialog() {
  const script = board.get("script");
  const slug = (text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 6).join("-");
  const id = textInput("id", script.id, { required: "" });
  let named = Boolean(script.id);
  id.addEventListener("input", () => (named = true));
  const sentence = (testid, text, more) => h("textarea", { testid, rows: 2, required: "", ...more }, text);
  const what = sentence("what", script.what, { oninput: () => named || (id.value = slug(what.value)) });
  const why = sentence("why", script.why);
  const plan = textInput("plan", "", { placeholder: "plans/ID.yaml" });
  const body = [
    field("What", what, "What the case shows."),
    field("Why", why, "What could go wrong if it did not hold."),
    field("Id", id, script.id && "With another id it is saved as a new case, beside this one."),
    !script.plan && field("Plan", plan, "Leave it empty for a file that is named after the case."),
  ];
  formDialog(script.plan ? `Save in ${script.plan}` : "Save the case", "Save and prove", body, async () => {
    const saved = await ask("SaveCase", { id: id.value, what: what.value, why: why.value, plan: plan.value });
    post({ saved });
    if (!saved.todo) order("RunCases", { keys: [saved.key], plans: [saved.plan], prove: true });
  });
}
