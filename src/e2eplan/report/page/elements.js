"use strict";
// The run, and the small parts that every page is built from. Text enters the page only through h(), as text nodes.

const run = JSON.parse(document.getElementById("run").textContent);
const VERDICTS = ["failed", "blocked", "flaky", "passed", "known", "skipped", "manual", "todo"];

/** h("a.tag", {href}, "text"): an element. Empty children are left out, and `on…` attributes are listeners. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(["tone", "testid"].includes(name) ? `data-${name}` : name, value);
  }
  for (const child of children.flat(3)) {
    if (child) element.append(child instanceof Node ? child : printable(String(child)));
  }
  return element;
}

function printable(text) {
  const picture = (control) => String.fromCharCode(0x2400 + control.charCodeAt(0));
  return text.replaceAll("\r\n", "\n").replace(/[\x00-\x08\x0b-\x1f]/g, picture);
}

function duration(seconds) {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)}ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)}s`;
  return `${Math.floor(Math.round(seconds) / 60)}m ${Math.round(seconds) % 60}s`;
}

const encoded = (path) => path.toWellFormed().split("/").map(encodeURIComponent).join("/");
const fileUrl = (result, name) => `./${encoded(`${result.folder}/${name}`)}`;
const caseKey = (result) => `${result.segment}/${result.id}`;
const caseName = (result) => (run.repeat > 1 ? `${result.id} · round ${result.repeat}` : result.id);
const caseUrl = (result) => `#case=${encoded(caseKey(result))}${result.repeat > 1 ? `&round=${result.repeat}` : ""}`;
const requirementsOf = (result) => [
  ...new Set([...result.requirements, ...result.claims.flatMap((claim) => claim.requirements)]),
];

/** [[name, count], …] for the names that occur, in the order given. */
function counted(names, order) {
  const groups = Map.groupBy(names, (name) => name);
  return order.filter((name) => groups.has(name)).map((name) => [name, groups.get(name).length]);
}

const verdictCounts = (results) => counted(results.map((result) => result.verdict), VERDICTS);

// Each outcome has a shape as well as a colour.
const SHAPES = [
  [["passed", "held", "verified"], "M2.5 6.3l2.4 2.4 4.6-5.2"],
  [["failed", "failing", "known"], "M3.2 3.2l5.6 5.6M8.8 3.2l-5.6 5.6"],
  [["blocked"], "M6 2.5v4M6 9.3v.1"],
  [["flaky"], "M2 7c1.5-4 2.7-2.5 4-1s2.5 3 4-1"],
  [["todo", "manual", "planned"], "M6 3.2a2.8 2.8 0 1 0 .01 0"],
];

function mark(tone) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 12 12");
  path.setAttribute("d", SHAPES.find(([tones]) => tones.includes(tone))?.[1] ?? "M3 6h6");
  svg.append(path);
  return h("span.mark", { tone, role: "img", "aria-label": tone, title: tone }, svg);
}

const badge = (tone, testid) => h("span.badge", { tone, testid }, tone);
const notice = (tone, label, text, testid = "notice") => h("p.notice", { tone, testid }, h("b", label), text);
const card = (title, ...body) => h("section.card", h("header.row.wide", h("h2", title)), body);

function bar(counts) {
  const parts = counts.map(([tone, count]) => h("span", { tone, title: `${count} ${tone}`, style: { flex: count } }));
  return h("div.bar", parts);
}

function tiles(counts) {
  const tile = ([tone, count]) => h("div", { tone, testid: `count-${tone}` }, h("b", `${count}`), h("span.soft", tone));
  return h("div.stack", h("div.tiles", counts.map(tile)), bar(counts));
}

function facts(entries) {
  const given = Object.entries(entries).filter(([, value]) => value);
  return h("dl.facts", given.map(([label, value]) => [h("dt.label", label), h("dd", value)]));
}

function requirementTag(id) {
  return run.coverage ? h("a.tag", { href: `#requirements=${encoded(id)}` }, id) : h("span.tag", id);
}

function command(text) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(target.previousSibling);
    await navigator.clipboard?.writeText(text);
    target.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  return h("div.command", h("code", text), h("button.quiet", { type: "button", onclick: copy }, "Copy"));
}

function picture(result, name, caption) {
  const source = fileUrl(result, name);
  const image = h("img", { src: source, alt: caption, loading: "lazy", testid: "picture" });
  return h("figure", h("figcaption.label", caption), h("a", { href: source, target: "_blank" }, image));
}

/** Toggle buttons for [name, count, tone?] entries. `shows(name)` holds for all names until some are pressed. */
function chips(counts, testid, changed) {
  const pressed = new Set();
  const chip = ([name, count, tone = name]) => {
    const toggle = ({ currentTarget }) => {
      if (!pressed.delete(name)) pressed.add(name);
      currentTarget.setAttribute("aria-pressed", pressed.has(name));
      changed();
    };
    const attributes = { type: "button", tone, testid: `${testid}-${name}`, "aria-pressed": false, onclick: toggle };
    return h("button.chip", attributes, name, h("b", `${count}`));
  };
  return { element: h("div.row", counts.map(chip)), shows: (name) => !pressed.size || pressed.has(name) };
}

/** A search box. `finds(text)` holds when lower-case `text` has every word typed. */
function searchBox(label, testid, changed) {
  const element = h("input", { type: "search", placeholder: label, "aria-label": label, testid, oninput: changed });
  return { element, finds: (text) => element.value.toLowerCase().split(/\s+/).every((word) => text.includes(word)) };
}
