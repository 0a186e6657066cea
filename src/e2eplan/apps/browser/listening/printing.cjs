// Reads what a page would print. That must happen at once, as a page often changes for printing and then changes back.
const { allRoots, below } = require('../dom.cjs');
const { isPage, wholeText, whyUndrawn } = require('../sight.cjs');

const SHEET_PIXELS = 1100;

/** Collects the media queries of a style sheet or a rule, and of all that it holds. @param {any} holder @param {MediaList[]} found */
function collectMedia(holder, found) {
  if (holder.media?.mediaText) found.push(holder.media);
  for (const rule of holder.styleSheet ? [holder.styleSheet] : holder.cssRules ?? []) collectMedia(rule, found);
}

/** Nothing scrolls on paper. But a box that fills the window may fill the sheet, which is taller. @param {Element} box */
const isCutOnPaper = (box) => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY) && !isPage(box)
  && (box.clientHeight < innerHeight / 2 || box.scrollHeight > SHEET_PIXELS);

/** A page cannot emulate print media, so `print` and `screen` change places in its style sheets for a moment. */
function textInPrint() {
  const queries = /** @type {MediaList[]} */ ([]);
  let lacks = null;
  for (const sheet of matchMedia('print').matches ? [] : allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])) {
    try { collectMedia(sheet, queries); } catch { lacks = `the style sheet ${sheet.href} is of another origin`; }
  }
  const written = new Map(queries.map((it) => [it, it.mediaText]));
  for (const [query, text] of written) query.mediaText = text.replace(/\b(print|screen)\b/g, (it) => (it === 'print' ? 'screen' : 'print'));
  // Unlike a style attribute, an animation is not noticed by the page.
  const stilled = below(document).filter(isCutOnPaper).map((box) => box.animate({ overflowY: ['hidden', 'hidden'] }, { fill: 'both' }));
  const text = document.body && !whyUndrawn(document.body) ? wholeText(document.body) : '';
  for (const animation of stilled) animation.cancel();
  const apart = below(document).find((it) => it.matches('iframe, embed, object, webview') && it.checkVisibility());
  for (const [query, text] of written) query.mediaText = text;
  return { text, lacks: apart ? `it lacks the content of a <${apart.localName}>` : lacks };
}

function printedContent() {
  dispatchEvent(new Event('beforeprint'));
  const content = { title: document.title, ...textInPrint() };
  dispatchEvent(new Event('afterprint'));
  return content;
}

module.exports = { printedContent };
