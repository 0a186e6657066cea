// Runs in each page of an Electron app. `showOpenFilePicker` and its siblings ask the runner instead of a person.
// Only the browser can make a real file handle, so the runner drops the chosen files on the page, unseen by the app.

function replacePickers() {
  if (!Reflect.get(window, 'showOpenFilePicker')) return;
  const { debug } = console;
  const { stringify } = JSON;
  let /** @type {((handles: unknown) => void) | null} */ dropped = null;
  for (const type of ['dragenter', 'dragover', 'drop']) {
    addEventListener(type, (/** @type {any} */ event) => {
      if (!dropped) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === 'drop') dropped(Promise.all([...event.dataTransfer.items].map((item) => item.getAsFileSystemHandle())));
    }, true);
  }

  // A place in the top window where a drop reaches this frame, and none inside it.
  function place() {
    const shares = [0.01, 0.5, 0.97];
    const points = shares.flatMap((x) => shares.map((y) => [x * innerWidth, y * innerHeight]));
    let [x, y] = points.find(([left, top]) => !document.elementFromPoint(left, top)?.matches('iframe, webview, embed, object')) ?? points[0];
    for (let /** @type {Window} */ inner = window; inner.frameElement; inner = inner.parent) {
      const { left, top } = inner.frameElement.getBoundingClientRect();
      [x, y] = [x + left + inner.frameElement.clientLeft, y + top + inner.frameElement.clientTop];
    }
    return { x, y };
  }

  /** @param {string} name @param {string} kind @param {string} wanted */
  function replace(name, kind, wanted) {
    const real = Reflect.get(window, name);
    /** @type {any} */ (window)[name] = async (/** @type {Record<string, unknown>} */ options = {}) => {
      // The browser refuses these in its own words, and opens nothing.
      if (!navigator.userActivation.isActive || (window !== top && !frameElement)) return real.call(window, options);
      /** @param {string} text @param {string} type */
      const refusal = (text, type) => new DOMException(`Failed to execute '${name}' on 'Window': ${text}`, type);
      const handles = await new Promise((resolve, reject) => {
        debug(`e2e:picker ${stringify({ kind, wanted, multiple: Boolean(options.multiple), name: options.suggestedName })}`, {
          cancel: () => reject(refusal('The user aborted a request.', 'AbortError')),
          awaitDrop() {
            dropped = (given) => { dropped = null; resolve(given); };
            return place();
          },
        });
      });
      if (kind === 'save' || options.mode === 'readwrite') await handles[0].requestPermission({ mode: 'readwrite' });
      return name === 'showOpenFilePicker' ? handles : handles[0];
    };
  }
  replace('showOpenFilePicker', 'open', 'file');
  replace('showDirectoryPicker', 'open', 'folder');
  replace('showSaveFilePicker', 'save', 'file');
}

module.exports = { replacePickers };
