"use strict";
// The small parts that every page is built from. They know no run. Text enters a page only through h(), as text nodes.

/** From Python, which words whatever another report says too. */
const given = JSON.parse(document.getElementById("given").textContent);
const LABELS = given.labels;
const VERDICTS = Object.keys(given.verdicts);
const COPIED_MILLISECONDS = 1500;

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
  for (const child of children.flat(4)) {
    if (child) element.append(child instanceof Node ? child : printable(String(child)));
  }
  return element;
}

function printable(text) {
  const picture = (control) => String.fromCharCode(0x2400 + control.charCodeAt(0));
  return text.replaceAll("\r\n", "\n").replace(/[\x00-\x08\x0b-\x1f]/g, picture);
}

/** A sentence as children for h(): what stands in backticks becomes code, and “quoted” text stays as it is. */
function prose(text) {
  const parts = String(text ?? "").split(/(“[^“”]*”)|(?<!`)(`{1,9})(?!`)([^]{1,1000}?)(?<!`)\2(?!`)/);
  const kinds = [(plain) => plain, (quoted) => h("span.quoted", quoted), () => "", (code) => h("code.inline", code.trim())];
  return parts.map((part, index) => part && kinds[index % 4](part));
}

/** A time within a case, which is a reading off its clock. */
const clockTime = (seconds, digits = 3) => `${seconds.toFixed(digits)}s`;
const encoded = (path) => path.toWellFormed().split("/").map(encodeURIComponent).join("/");
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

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

function mark(tone, label = tone) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 12 12");
  path.setAttribute("d", SHAPES.find(([tones]) => tones.includes(tone))?.[1] ?? "M3 6h6");
  svg.append(path);
  return h("span.mark", { tone, role: "img", "aria-label": label, title: label }, svg);
}

const badge = (tone, testid, label = tone) => h("span.badge", { tone, testid }, label);
const notice = (tone, label, text, testid = "notice") =>
  h("p.notice", { tone, testid }, h("b", label), typeof text === "string" ? prose(text) : text);
const card = (title, ...body) => h("section.card", h("header.row.wide", h("h2", title)), body);

function bar(counts) {
  const parts = counts.map(([name, count, tone = name]) => h("span", { tone, title: `${count} ${name}`, style: { flex: count } }));
  return h("div.bar", parts);
}

function tiles(counts) {
  const tile = ([name, count, tone = name]) => h("div", { tone, testid: `count-${name}` }, h("b", `${count}`), h("span.soft", name));
  return h("div.stack", h("div.tiles", counts.map(tile)), bar(counts));
}

function facts(entries) {
  const known = Object.entries(entries).filter(([, value]) => value);
  return h("dl.facts", known.map(([label, value]) => [h("dt.label", label), h("dd", value)]));
}

function command(text) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(target.previousSibling);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    target.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => (target.textContent = "Copy"), COPIED_MILLISECONDS);
  };
  const attributes = { type: "button", testid: "copy", "aria-live": "polite", onclick: copy };
  return h("div.command", h("code", text), h("button.quiet", attributes, "Copy"));
}

/** The picture at an address, which opens large over the page. */
function picture(source, caption) {
  const enlarge = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const close = h("button.quiet.end", { type: "button" }, "Close");
    const attributes = { testid: "enlarged", "aria-label": caption, onclick: () => dialog.close(), onclose: () => dialog.remove() };
    const dialog = h("dialog.enlarged", attributes, h("div.row", h("b", caption), close), h("img", { src: source, alt: caption }));
    document.body.append(dialog);
    dialog.showModal();
    addEventListener("hashchange", () => dialog.close(), { once: true });
  };
  const image = h("img", { src: source, alt: caption, loading: "lazy", testid: "picture" });
  return h("figure", h("a", { href: source, target: "_blank", onclick: enlarge }, image), h("figcaption", caption));
}

/** Toggle buttons for [name, count, tone?] entries. `shows(name)` holds for all names until some are pressed. */
function chips(counts, testid, changed, pressedAtFirst = []) {
  const pressed = new Set(pressedAtFirst.filter((name) => counts.some(([known]) => known === name)));
  const chip = ([name, count, tone = name]) => {
    const toggle = ({ currentTarget }) => {
      if (!pressed.delete(name)) pressed.add(name);
      currentTarget.setAttribute("aria-pressed", pressed.has(name));
      changed();
    };
    const attributes = { type: "button", tone, testid: `${testid}-${name}`, "aria-pressed": pressed.has(name), onclick: toggle };
    return h("button.chip", attributes, name, h("b", `${count}`));
  };
  const element = h("div.row", counts.map(chip));
  const clear = () => element.querySelectorAll("[aria-pressed=true]").forEach((each) => each.click());
  return { element, pressed, clear, shows: (name) => !pressed.size || pressed.has(name) };
}

/**
 * A search box. `finder(texts)` gives a test for lower-case text, which holds if that has every word typed.
 * `req-1` is in `req-10` only if none of `texts` has `req-1` itself.
 */
function searchBox(label, testid, changed) {
  const element = h("input", { type: "search", placeholder: label, "aria-label": label, testid, oninput: changed });
  function finder(texts = []) {
    const tests = element.value.toLowerCase().split(/\s+/).map((word) => {
      const isWhole = (text) => text.split(word).slice(1).some((after) => !/^\d/.test(after));
      return /\d$/.test(word) && texts.some(isWhole) ? isWhole : (text) => text.includes(word);
    });
    return (text) => tests.every((test) => test(text));
  }
  return { element, finder };
}

/** A button that switches between light and dark. Making it restores the last choice. */
function themeToggle() {
  const root = document.documentElement.dataset;
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // a sandboxed page, as some CI systems serve, has no storage
    }
  };
  const toggle = () => {
    const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.theme = dark ? "light" : "dark";
    stored((storage) => storage.setItem("e2e-theme", root.theme));
  };
  root.theme = stored((storage) => storage.getItem("e2e-theme")) ?? "";
  const attributes = { type: "button", testid: "theme", "aria-label": "Switch between light and dark", onclick: toggle };
  return h("button.quiet", attributes, "◐");
}

/** To be the first thing in the body. It shows when it has the focus, and moves that to `target`. */
function skipLink(target) {
  const skip = (event) => {
    event.preventDefault(); // the address says which page is shown
    target.focus();
  };
  return h("a.skip", { href: `#${target.id}`, testid: "skip", onclick: skip }, "Skip to the content");
}
