// The app's windows as live pictures. The mouse and the keys go to the app, or point at its elements.

const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
const LEAVE_KEY = "F6";
const modifiersOf = (event) => MODIFIERS.filter((name) => event.getModifierState(name));
const tool = () => board.get("tool") ?? "use";
const takesInput = () => board.get("editor")?.state === "ready";

// A paste brings your own clipboard, unless the last thing that you copied was in the app.
let copiedInApp = false;
addEventListener("blur", () => (copiedInApp = false));

function windowView(number, picked) {
  const image = h("img", { alt: "", draggable: false, testid: "frame" });
  const outlines = h("div.outlines");
  const keys = h("textarea.keys", { testid: "keys", autocapitalize: "off", spellcheck: false });
  const title = h("span.name", { testid: "window-title" });
  const hidden = h("span.tag", "hidden");
  const glass = h("div.glass", image, outlines, keys);
  const zoom = button("Enlarge", "enlarge", () => (zoom.ariaPressed = element.classList.toggle("enlarged-window")), { kind: "quiet.end", "aria-pressed": false });
  const closeWindow = () => order("CloseWindow", { window: number }).then((tried) => showTried(tried));
  const close = button("✕", "close-window", closeWindow, { title: "Close this window", "aria-label": "Close this window" });
  const leave = h("span.soft.leave", `Keys go to the app. ${LEAVE_KEY} leaves it.`);
  const element = h("figure.window", { testid: "window" }, h("figcaption.row", title, hidden, leave, zoom, close), glass);
  let [size, hovered, pending] = [null, null, null];

  const pointOf = (event) => {
    const box = image.getBoundingClientRect();
    return { x: ((event.clientX - box.left) * size[0]) / box.width, y: ((event.clientY - box.top) * size[1]) / box.height };
  };
  // Of many moves only the last matters, but it must come before the press that follows it.
  const flush = () => {
    const event = pending;
    pending = null;
    return event && ask("SendInput", { window: number, event }).catch(() => {});
  };
  const flushSoon = latestOnly(flush);
  const send = (event) => {
    flush();
    if (takesInput()) ask("SendInput", { window: number, event }).catch(complain);
  };
  const mouse = (kind, event) => ({ type: "mouse", kind, ...pointOf(event), button: event.button, clicks: event.detail || 1, modifiers: modifiersOf(event) });
  const hover = latestOnly(async (point) => {
    hovered = point && (await ask("PointAt", { window: number, ...point, purpose: "hover" }).catch(() => null));
    drawOutlines();
  });

  function drawOutlines() {
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    const box = (kind, [x, y, width, height]) =>
      h(`i.${kind}`, { testid: kind, style: { left: percent(x, size[0]), top: percent(y, size[1]), width: percent(width, size[0]), height: percent(height, size[1]) } });
    const found = (board.get("outlined") ?? []).filter(([window]) => window === number).map(([, ...place]) => place);
    if (size) outlines.replaceChildren(...found.map((place) => box("outline", place)), hovered && tool() !== "use" ? box("hovered", hovered) : "");
  }

  function moved(event) {
    if (!size || !takesInput()) return;
    if (tool() !== "use") hover(pointOf(event)); // the app hears it too, so that a tooltip can be claimed
    if (pending?.type === "wheel") flush();
    pending = mouse("move", event);
    flushSoon();
  }

  async function point(event) {
    const purpose = tool();
    const found = await order("PointAt", { window: number, ...pointOf(event), purpose });
    if (found && purpose === "claim") {
      post({ tool: null });
      claimDialog(found);
    } else if (found) picked(found);
  }

  glass.addEventListener("mousemove", (event) => event.buttons || moved(event));
  glass.addEventListener("mouseleave", () => hover(null));
  glass.addEventListener("contextmenu", (event) => event.preventDefault());
  glass.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (!size || !takesInput()) return;
    if (tool() !== "use") return void point(event);
    keys.focus({ preventScroll: true });
    post({ outlined: null, tried: null });
    send(mouse("down", event));
    const drag = new AbortController(); // it may end outside the picture
    addEventListener("mousemove", moved, { signal: drag.signal });
    addEventListener("mouseup", (up) => (drag.abort(), send(mouse("up", up))), { signal: drag.signal });
  });
  const wheel = (event) => {
    if (!size || !takesInput()) return;
    event.preventDefault();
    const earlier = pending?.type === "wheel" ? pending : { dx: 0, dy: 0 };
    pending = { type: "wheel", ...pointOf(event), dx: earlier.dx + event.deltaX, dy: earlier.dy + event.deltaY, modifiers: modifiersOf(event) };
    flushSoon();
  };
  glass.addEventListener("wheel", wheel, { passive: false });

  const held = new Map(); // so that none stays down when the focus leaves
  const key = (kind, event) => ({ type: "key", kind, key: event.key, code: event.code, modifiers: modifiersOf(event) });
  keys.addEventListener("keydown", (event) => {
    const chord = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (event.isComposing || ["Process", "Dead", "Unidentified"].includes(event.key) || (chord === "v" && !copiedInApp)) return;
    event.preventDefault();
    if (event.key === LEAVE_KEY) return void zoom.focus();
    copiedInApp ||= chord === "c" || chord === "x";
    held.set(event.code, { ...key("up", event), modifiers: [] });
    send(key("down", event));
  });
  keys.addEventListener("keyup", (event) => held.delete(event.code) && send(key("up", event)));
  keys.addEventListener("blur", () => {
    for (const release of held.values()) send(release);
    held.clear();
  });
  const inserted = (event) => {
    if (event.isComposing || !keys.value) return;
    send({ type: "text", text: keys.value });
    keys.value = "";
  };
  keys.addEventListener("input", inserted);
  keys.addEventListener("compositionend", inserted);

  function show(facts) {
    title.textContent = [facts.app, facts.title].filter(Boolean).join(": ");
    keys.ariaLabel = `The window “${title.textContent}”. Keys go to the app, and ${LEAVE_KEY} leaves it.`;
    hidden.hidden = facts.visible;
    glass.hidden = !facts.visible;
    paint();
  }

  function paint() {
    const frame = board.get(`editor/frame/${number}`);
    if (!frame) return;
    size = frame.size;
    image.src = `data:image/jpeg;base64,${frame.jpeg}`;
    element.style.setProperty("--width", `${size[0]}px`);
    element.style.setProperty("--ratio", size[0] / size[1]);
  }

  return { element, show, paint, drawOutlines };
}

function screens(picked) {
  const windows = h("div.windows");
  const others = h("div.stack");
  const views = new Map();

  function show() {
    const { windows: listed, terminals } = board.get("editor/windows") ?? { windows: [], terminals: [] };
    for (const [number, view] of views) {
      if (!listed.some((facts) => facts.number === number)) views.delete(number) && view.element.remove();
    }
    for (const facts of listed) {
      if (!views.has(facts.number)) {
        views.set(facts.number, windowView(facts.number, picked));
        windows.append(views.get(facts.number).element);
      }
      views.get(facts.number).show(facts);
    }
    windows.dataset.several = listed.filter((facts) => facts.visible).length > 1;
    const terminal = ({ app, lines }) => h("pre.code", { testid: "terminal" }, [app, ...lines].filter(Boolean).join("\n"));
    const none = !listed.length && !terminals.length && h("p.empty", board.get("editor")?.state === "starting" ? "The app is starting…" : "There is no window.");
    redraw(others, terminals.map(terminal), none);
  }

  follow(["editor/windows"], show);
  follow(["editor"], () => views.size || show());
  follow(["editor/frame/"], (keys) => keys.forEach((key) => views.get(Number(key.split("/").at(-1)))?.paint()));
  follow(["outlined", "tool"], () => views.forEach((view) => view.drawOutlines()));
  follow(["tool", "editor"], () => Object.assign(windows.dataset, { tool: tool(), busy: !takesInput() }));
  return h("div.screens", windows, others);
}
