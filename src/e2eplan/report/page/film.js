// The film of a case: each window's frames, played in step with the timeline.

const FILM_SPEEDS = [0.25, 1, 4];

/** Each window's entries of `film.jsonl`, in the order of time. */
function filmedWindows(timeline) {
  const entries = Object.entries(timeline.journals).flatMap(([file, lines]) => {
    const [, folder, app] = file.match(/^(apps\/([^/]+)\/|)film\.jsonl$/) ?? [];
    return folder === undefined ? [] : lines.map((line) => ({ ...parsedEntry(line), folder, app }));
  });
  const timed = entries.filter((entry) => Number.isFinite(entry.time) && entry.window).sort((a, b) => a.time - b.time);
  return [...Map.groupBy(timed, (entry) => entry.folder + entry.window).values()].filter((own) => own.some((entry) => entry.width));
}

/** One window. `showAt(time)` says whether it is open then. */
function filmScreen(result, entries) {
  const image = h("img", { testid: "frame" });
  const link = h("a", { target: "_blank" }, image);
  const withheld = h("p.empty", { testid: "withheld" }, "Not filmed: the window could not be checked for secrets.");
  const caption = h("figcaption", { testid: "filmed-window" });
  const element = h("figure", link, withheld, caption);

  function showAt(time) {
    const entry = entries.findLast((each) => each.time <= time && !("hidden" in each));
    element.hidden = Boolean(!entry || entry.closed || entries.findLast((each) => each.time <= time && "hidden" in each)?.hidden);
    if (element.hidden) return false;
    const name = printable([entry.app, entry.title || `Window ${entry.window}`].filter(Boolean).join(": "));
    caption.textContent = image.alt = name;
    element.style.flexGrow = entry.width;
    [link.hidden, withheld.hidden] = [!entry.file, Boolean(entry.file)];
    const address = entry.file && fileUrl(result, entry.folder + entry.file);
    if (address && address !== image.getAttribute("src")) link.href = image.src = address;
    return true;
  }

  return { element, showAt };
}

/** The film above `timelineElement`, where it stays in view, or only that element if the case has no film. */
function withFilm(result, timeline, playhead, timelineElement) {
  const windows = filmedWindows(timeline);
  if (!windows.length) return timelineElement;
  const moments = [...new Set(windows.flat().filter((entry) => !entry.hidden).map((entry) => entry.time))].sort((a, b) => a - b);
  const start = Math.min(result.started || Infinity, moments[0]);
  const end = Math.max(start + result.seconds, moments.at(-1));
  const screens = windows.map((entries) => filmScreen(result, entries));
  const nothing = h("p.empty", { testid: "no-window" }, "No window is open at this time.");
  const clock = h("span.time", { testid: "film-time" });
  const slider = h("input", { type: "range", min: 0, max: end - start, step: "any", testid: "film-position", "aria-label": "Time in the film" });
  const speed = h("select.quiet", { testid: "film-speed", "aria-label": "Speed" }, FILM_SPEEDS.map((each) => h("option", { value: each }, `${each}×`)));
  const button = (testid, label, onclick, text) => h("button.quiet", { type: "button", testid, "aria-label": label, title: label, onclick }, text);
  const playButton = h("button.quiet.play", { type: "button", testid: "play", onclick: toggle }, "Play");
  let now, animation;

  function showAt(time) {
    now = Math.min(Math.max(time, start), end);
    nothing.hidden = screens.map((screen) => screen.showAt(now)).includes(true);
    slider.value = now - start;
    clock.textContent = `${clockTime(now - start, 2)} / ${clockTime(end - start, 2)}`;
    slider.setAttribute("aria-valuetext", `${(now - start).toFixed(2)} seconds`);
  }

  function seek(time) {
    const currentRow = () => timelineElement?.querySelector("[aria-current=time]");
    const before = currentRow();
    showAt(time);
    playhead.seek(now, card);
    if (currentRow() !== before) currentRow()?.scrollIntoView({ block: "nearest" });
  }

  function pause() {
    cancelAnimationFrame(animation);
    [animation, playButton.textContent] = [undefined, "Play"];
  }

  function toggle() {
    if (animation) return pause();
    if (now >= moments.at(-1)) seek(moments[0]);
    let last = performance.now();
    const advance = () => {
      const elapsed = performance.now() - last;
      last += elapsed;
      if (card.isConnected) seek(now + (elapsed / 1000) * speed.value);
      if (now >= end || !card.isConnected) return pause();
      animation = requestAnimationFrame(advance);
    };
    [animation, playButton.textContent] = [requestAnimationFrame(advance), "Pause"];
  }

  function stopAt(time) {
    pause();
    seek(time);
  }

  const back = () => stopAt(moments.findLast((time) => time < now) ?? start);
  const forward = () => stopAt(moments.find((time) => time > now) ?? end);
  const keys = { " ": toggle, ArrowLeft: back, ArrowDown: back, ArrowRight: forward, ArrowUp: forward, End: () => stopAt(end) };
  slider.addEventListener("input", () => stopAt(start + slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  playhead.follow((time, by) => {
    if (by === card) return;
    pause();
    showAt(time);
  });

  const steps = [button("frame-back", "Previous frame", back, "‹"), button("frame-forward", "Next frame", forward, "›")];
  const card = h(
    "section.card.film",
    { testid: "film", "aria-label": "Film" },
    h("div.screens", screens.map((screen) => screen.element), nothing),
    h("div.row.controls", playButton, steps, slider, clock, speed),
  );
  speed.value = 1;
  showAt(end);
  return h("div.filmed", card, timelineElement);
}
