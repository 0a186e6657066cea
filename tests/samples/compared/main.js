// Goes through the habits of real apps, and writes what it observed to the file OBSERVED.
const { app, BrowserWindow, nativeTheme, protocol } = require('electron');
const fs = require('node:fs');

const order = [];
app.on('will-finish-launching', () => order.push('will-finish-launching'));
app.on('ready', () => order.push('ready'));
nativeTheme.on('updated', () => order.includes('ready') || order.push('a theme before ready'));
order.push(`script, ready: ${app.isReady()}`);
protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true, allowServiceWorkers: true } }]);
app.on('window-all-closed', () => {});

const groups = ['./processes', './sessions', './windows'].map(require);
const stuck = () => new Promise((_resolve, reject) => { setTimeout(reject, 20_000, new Error('it never ended')); });

app.whenReady().then(async () => {
  await new BrowserWindow().loadURL('data:text/html,<title>Compared</title>');
  const observed = { order };
  for (const [name, habit] of groups.flatMap(Object.entries)) {
    observed[name] = await Promise.race([habit(), stuck()]).catch((error) => ({ threw: error.message }));
  }
  fs.writeFileSync(process.env.OBSERVED, JSON.stringify(observed));
  if (process.env.THEN_QUIT) app.quit();
});
