// Whether a person could tell one colour from another.

/** @typedef {number[]} Rgb */

const LEGIBLE = 1.2; // the least contrast, as WCAG measures it, at which text can be made out

const alphaOf = (/** @type {string} */ colour) => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

/** @type {Map<string, Rgb>} */
const converted = new Map();

/** Without its alpha. A computed colour keeps its own space, such as `oklch`, until it is drawn. @param {string} colour @returns {Rgb} */
function rgbOf(colour) {
  const plain = /^rgba?\((\d+), (\d+), (\d+)/.exec(colour)?.slice(1).map(Number) ?? converted.get(colour);
  if (plain) return plain;
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
  pen.fillStyle = colour.replace(/ \/ [\d.]+\)$/, ')');
  pen.fillRect(0, 0, 1, 1);
  const drawn = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  converted.set(colour, drawn);
  return drawn;
}

/** @param {string} colour @param {Rgb} ground @returns {Rgb} */
const laidOver = (colour, ground) => rgbOf(colour).map((part, at) => part * alphaOf(colour) + ground[at] * (1 - alphaOf(colour)));

/** All that a background is made of. Nothing, if it has a picture or lets something through. @param {CSSStyleDeclaration} style @returns {Rgb[] | undefined} */
function coloursOf({ backgroundColor, backgroundImage, backgroundSize }) {
  const base = alphaOf(backgroundColor) === 1 ? rgbOf(backgroundColor) : undefined;
  if (backgroundImage === 'none') return base && [base];
  const stops = backgroundImage.match(/\b(rgba?|oklch|oklab|lch|lab|color)\([^()]*\)/g);
  if (!stops || backgroundImage.includes('url(') || backgroundSize !== 'auto') return undefined;
  return base || stops.every((stop) => alphaOf(stop) === 1) ? stops.map((stop) => laidOver(stop, base ?? rgbOf(stop))) : undefined;
}

/** @param {Rgb} parts */
function luminanceOf(parts) {
  const [red, green, blue] = parts.map((it) => (it <= 10 ? it / 3295 : ((it / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

/** Text needs more contrast than a box, unless its hue sets it apart. @param {string} colour @param {Rgb} ground @param {boolean} isInk */
function isLostOn(colour, ground, isInk) {
  if (!/^\w+\([^()"]*\)$/.test(colour)) return false; // a drawing may be filled with a pattern
  const shown = laidOver(colour, ground);
  const apart = Math.max(...shown.map((part, at) => Math.abs(part - ground[at])));
  return apart <= 3 || (isInk && apart <= 32 && Math.abs(Math.log(luminanceOf(shown) / luminanceOf(ground))) < Math.log(LEGIBLE));
}

/** What shows where the page has no background. Only the runner knows the colour of the window. @returns {Rgb[] | undefined} */
function windowColours() {
  if (dispatchEvent(new Event('e2e:white', { cancelable: true }))) return undefined;
  const { colorScheme } = getComputedStyle(document.documentElement);
  const isDark = colorScheme.includes('dark') && (!colorScheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  if (isDark) return [[18, 18, 18]]; // Chromium's own
  // A page with light text may have had its window's colour changed since.
  return Math.max(...rgbOf(getComputedStyle(document.body ?? document.documentElement).color)) < 100 ? [[255, 255, 255]] : undefined;
}

module.exports = { alphaOf, coloursOf, isLostOn, windowColours };
