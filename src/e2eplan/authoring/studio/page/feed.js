// Steps, fixture traffic and logs as they arrive, in the rows of the report's timeline.

/** A card that follows the feed whose key `keyNow()` gives. `actionFor(event)` may add a button to a row. */
function feedCard(prefix, keyNow, actionFor = () => null) {
  const list = h("div.events", { testid: "feed", tabindex: 0, role: "log", "aria-live": "off", "aria-label": "Timeline" });
  const filters = h("div.end");
  const rows = new Map(); // by each event's own words, so that one that is open stays so
  let filter = chips([], "source", show);
  let [atEnd, top] = [true, 0]; // until the person scrolls up
  const keepAtEnd = () => atEnd && (list.scrollTop = list.scrollHeight);
  list.addEventListener("scroll", () => {
    atEnd = (atEnd && list.scrollTop >= top) || list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    top = list.scrollTop;
  });
  new ResizeObserver(keepAtEnd).observe(list);

  function show() {
    const ours = (key) => key.slice(0, key.lastIndexOf("/")) === keyNow();
    const posted = [...board].filter(([key]) => ours(key)).flatMap(([, part]) => part);
    const events = posted.map(([number, file, entry]) => ({ number, ...eventOf(file, entry) })).filter((event) => !event.noise);
    events.sort((a, b) => a.time - b.time || a.number - b.number);
    const sources = [...Map.groupBy(events, (event) => event.source)].map(([name, own]) => [name, own.length, own[0].tone]);
    if (!filters.contains(document.activeElement) || sources.length !== filter.element.childElementCount) {
      filter = chips(sources, "source", show, [...filter.pressed]);
      filters.replaceChildren(filter.element);
    }
    const before = new Map(rows);
    rows.clear();
    for (const event of events.filter(({ source }) => filter.shows(source))) {
      const name = `${keyNow()} ${event.number} ${event.time}`;
      const row = () => h("div.fed", eventRow(event, { start: events[0].time, span: 1 }), actionFor(event));
      rows.set(name, before.get(name) ?? row());
    }
    const wanted = rows.size ? [...rows.values()] : [h("p.empty", "Nothing has happened yet.")];
    const kept = new Set(wanted);
    for (const row of [...list.children].filter((each) => !kept.has(each))) row.remove();
    wanted.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));
    keepAtEnd();
    element.dataset.empty = events.length === 0;
  }

  const element = h("section.card.feed", h("header.row.wide", h("h2", "Timeline"), filters), list);
  follow([prefix], show);
  show();
  return { element, show };
}
