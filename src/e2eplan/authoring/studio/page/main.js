// The frame around the studio's two pages: the cases, and the case that is open.

const page = document.getElementById("page");
const cases = casePage();
const editor = editorPage();
const tabs = h("nav", { "aria-label": "Pages" });
const watch = h("div.row.end");
const offline = h("span.badge", { tone: "failed", testid: "offline", role: "status" }, "Not connected");

function showFrame() {
  const onEditor = location.hash === "#editor" && board.has("editor");
  const tab = (href, label, current) => h("a", { href, testid: `tab-${href.slice(1) || "cases"}`, "aria-current": current }, label);
  redraw(tabs, tab("#", "Cases", !onEditor), board.has("editor") && tab("#editor", "Open case", onEditor));
  const toggle = () => order("SetWatching", { on: !board.has("watching") });
  const title = "Run again what a saved file affects";
  redraw(watch, button("Watch", "watch", toggle, { title, "aria-pressed": board.has("watching") }));
  const turned = editor.hidden === onEditor;
  [cases.hidden, editor.hidden, offline.hidden] = [onEditor, !onEditor, !board.has("offline")];
  document.body.dataset.tab = onEditor ? "editor" : chosenKey() ? "case" : "cases";
  if (turned) page.focus({ preventScroll: true });
  const subject = onEditor ? caseTitle() : chosenKey();
  document.title = [subject, board.get("catalogue")?.project, "e2e studio"].filter(Boolean).join(" · ");
}

page.replaceChildren(cases, editor);
const banner = h("header.top", h("a.brand", { href: "#" }, "e2e"), tabs, offline, watch, themeToggle());
document.body.prepend(skipLink(page), banner, caseList());
document.body.append(complaints);
follow(["editor", "script", "opened", "catalogue", "watching", "offline", "place"], showFrame);
addEventListener("hashchange", () => {
  post({ place: location.hash });
  if (chosenKey()) page.focus({ preventScroll: true });
});
addEventListener("focus", () => ask("ListAgain").catch(() => {})); // a plan may have been edited meanwhile
showFrame();
connect();
