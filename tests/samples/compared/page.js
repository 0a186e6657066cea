// Runs a habit in a new window, with a session of its own that serves app://.
const { BrowserWindow, session } = require('electron');

let sessions = 0;
module.exports = (habit, { prepare, html = '', headers, ...preferences } = {}) => async () => {
  const its = session.fromPartition(`habit-${sessions++}`);
  its.protocol.handle('app', async (request) => new Response(
    request.method === 'POST' ? await request.text() : `<!doctype html><title>Page</title>${html}`,
    { headers: { 'content-type': 'text/html', ...headers } },
  ));
  prepare?.(its);
  const window = new BrowserWindow({ webPreferences: { session: its, ...preferences } });
  const contents = window.webContents;
  await window.loadURL('app://desk/');
  try {
    return await habit({ window, contents, session: its, run: (script) => contents.executeJavaScript(`(${script})()`, true) });
  } finally {
    if (!window.isDestroyed()) window.destroy();
  }
};
