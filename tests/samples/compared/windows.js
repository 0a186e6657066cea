// Habits of windows and their pages.
const { BrowserWindow } = require('electron');
const { once } = require('node:events');
const inPage = require('./page');

module.exports = {
  'ready to show': async () => {
    const window = new BrowserWindow({ show: false });
    window.loadURL('data:text/html,Hello');
    await once(window, 'ready-to-show');
    const empty = (await window.capturePage()).isEmpty();
    window.destroy();
    return { empty };
  },
  popups: inPage(async ({ contents, run }) => {
    contents.setWindowOpenHandler(({ frameName }) => ({ action: frameName, overrideBrowserWindowOptions: { width: 321 } }));
    const created = once(contents, 'did-create-window');
    const seen = await run(async () => {
      const blank = window.open('', 'allow');
      blank.document.title = 'Written';
      return [window.open('app://desk/', 'deny'), blank.document.title, blank.opener === window];
    });
    const [popup] = await created;
    const [width] = popup.getSize();
    popup.destroy();
    return [...seen, width];
  }),
  'own debugger': inPage(async ({ contents }) => {
    const before = contents.debugger.isAttached();
    contents.debugger.attach();
    const { result } = await contents.debugger.sendCommand('Runtime.evaluate', { expression: '6 * 7' });
    contents.debugger.detach();
    return [before, result.value, contents.isDevToolsOpened()];
  }),
  'prints to a file': inPage(async ({ contents }) => (await contents.printToPDF({})).subarray(0, 4).toString()),
  'keeps its page': inPage(async ({ window, contents, run }) => {
    await run(() => { window.onbeforeunload = () => false; });
    window.close();
    await once(contents, 'will-prevent-unload');
    return window.isDestroyed();
  }),
  'strict policy': inPage(async ({ run }) => run(() => {
    const attempts = [() => { document.body.innerHTML = '<b></b>'; }, () => new Function('')];
    return [window.ran ?? 'no inline script', ...attempts.map((attempt) => { try { return attempt(); } catch (error) { return error.name; } })];
  }), {
    html: '<script>ran = true</script>',
    headers: { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'" },
  }),
  'what a page sees': inPage(({ run }) => run(() => ({
    webdriver: navigator.webdriver,
    // The trace adds a global whose name ends in random hex digits, which may spell ours.
    globals: Object.keys(window).filter((name) => /e2e/i.test(name.replace(/[0-9a-f]{32}$/, ''))),
    directEval: (() => { const local = 1; return eval('local'); })(),
    dark: matchMedia('(prefers-color-scheme: dark)').matches,
    functions: [typeof print, typeof showOpenFilePicker, Notification.name],
  }))),
  'hears its console': inPage(async ({ contents, run }) => {
    const heard = [];
    contents.on('console-message', ({ message }) => heard.push(message));
    await run(async () => {
      const notification = new Notification('Hello');
      await new Promise((resolve) => { setTimeout(resolve, 100); });
      notification.close();
      console.log('last');
    });
    while (!heard.includes('last')) await once(contents, 'console-message');
    return heard.filter((message) => !message.includes('Security Warning'));
  }),
  'node in a page': inPage(({ run }) => run(() => ({
    flags: [...process.argv, ...process.execArgv].filter((flag) => /inspect/.test(flag)),
    permission: Notification.permission,
  })), { nodeIntegration: true, contextIsolation: false }),
  'vets a webview': inPage(async ({ contents, run }) => {
    contents.on('will-attach-webview', (_event, preferences) => { preferences.javascript = false; });
    const attached = once(contents, 'did-attach-webview');
    await run(() => { document.body.innerHTML = '<webview src="data:text/html,<title>Guest</title>"></webview>'; });
    const [, guest] = await attached;
    await once(guest, 'did-finish-load');
    return guest.getTitle();
  }, { webviewTag: true }),
  'no scripts': inPage(async ({ contents }) => contents.getTitle(), { javascript: false, html: '<script>document.title = 1</script>' }),
  offscreen: inPage(async ({ contents }) => { contents.invalidate(); await once(contents, 'paint'); return contents.isOffscreen(); }, { offscreen: true }),
  'web workers': inPage(({ run }) => run(async () => {
    const url = (source) => URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const ports = [new Worker(url('postMessage(1)')), new SharedWorker(url('onconnect = (it) => it.ports[0].postMessage(2)')).port];
    return Promise.all(ports.map((port) => new Promise((resolve) => { port.onmessage = ({ data }) => resolve(data); })));
  })),
};
