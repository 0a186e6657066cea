// The connection to the server, which holds all that the page shows, and the small parts that act through it.

const RECONNECT_MILLISECONDS = 1000;

/** What the server has posted, by key. */
const board = new Map();
const followers = [];
const waiting = new Map();
let socket = null;
let tickets = 0;

/** Calls `show(keys)` whenever a key that `prefixes` names, or one below it, has changed. */
function follow(prefixes, show) {
  followers.push({ prefixes, show });
}

function post(posts) {
  for (const [key, value] of Object.entries(posts)) {
    if (value === null) board.delete(key);
    else board.set(key, value);
  }
  for (const { prefixes, show } of followers) {
    const named = (key) => prefixes.some((prefix) => (prefix.endsWith("/") ? key.startsWith(prefix) : key === prefix));
    const keys = Object.keys(posts).filter(named);
    if (keys.length) show(keys);
  }
}

function connect() {
  let first = true;
  socket = new WebSocket(`ws://${location.host}${given.socket}`);
  socket.addEventListener("message", ({ data }) => {
    const { posts, ticket, value, error } = JSON.parse(data);
    if (posts) {
      const gone = first ? Object.fromEntries([...board.keys()].map((key) => [key, null])) : {};
      if (first) ask("ListAgain").catch(() => {}); // a plan may have been edited meanwhile
      first = false;
      post({ ...gone, ...posts, offline: null });
    } else if (error) waiting.get(ticket).reject(new Error(error));
    else waiting.get(ticket).resolve(value);
    waiting.delete(ticket);
  });
  socket.addEventListener("close", () => {
    for (const { reject } of waiting.values()) reject(new Error("the studio has ended, or cannot be reached"));
    waiting.clear();
    post({ offline: true });
    setTimeout(connect, RECONNECT_MILLISECONDS);
  });
}

function ask(kind, fields = {}) {
  return new Promise((resolve, reject) => {
    if (socket.readyState !== WebSocket.OPEN) throw new Error("the studio has ended, or cannot be reached");
    waiting.set(++tickets, { resolve, reject });
    socket.send(JSON.stringify({ ...fields, kind, ticket: tickets }));
  });
}

const complaints = h("div.complaints", { role: "alert" });

function complain(error) {
  const close = h("button.quiet", { type: "button", onclick: () => complaints.replaceChildren() }, "Dismiss");
  complaints.replaceChildren(h("div.complaint", { tone: "failed" }, h("p", { testid: "complaint" }, prose(error.message)), close));
}

/** Asks, and shows what goes wrong. */
function order(kind, fields) {
  complaints.replaceChildren();
  if (!["PointAt", "PutTarget"].includes(kind)) post({ tried: null, justSaved: null });
  return ask(kind, fields).catch(complain);
}

/** Only the latest of many calls is made, once the one before it has been answered. */
function latestOnly(work) {
  let next = null;
  let busy = false;
  return async (...values) => {
    next = values;
    if (busy) return;
    for (busy = true; next; ) {
      const now = next;
      next = null;
      await work(...now);
    }
    busy = false;
  };
}

/** `testid` also names it for `redraw`. A disabled one keeps the focus, so that the keyboard does not lose its place. */
function button(label, testid, act, { disabled = false, kind = "quiet", ...more } = {}) {
  const onclick = (event) => disabled || act(event);
  return h(`button.${kind}`, { type: "button", testid, onclick, "aria-disabled": Boolean(disabled), ...more }, label);
}

/** Replaces what an element holds, unless that looks the same, and keeps the focus where it was. */
function redraw(element, ...children) {
  const fresh = h("div", children);
  if (fresh.innerHTML === element.innerHTML) return;
  const focused = element.contains(document.activeElement) && document.activeElement;
  const sameAs = (other) => ["data-testid", "data-of", "href"].every((name) => other.getAttribute(name) === focused.getAttribute(name));
  element.replaceChildren(...fresh.childNodes);
  if (focused) [...element.querySelectorAll(focused.tagName)].find(sameAs)?.focus({ preventScroll: true });
}

const field = (label, control, hint) => h("label.field", h("span.label", label), control, hint && h("span.soft", hint));
