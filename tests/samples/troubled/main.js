// An app to which things happen on request: a plan calls these globals in the main process.
const { app, BrowserWindow, WebContentsView } = require('electron');

const page = (title) => `data:text/html,<title>${title}</title><button data-testid=go>${title}</button>`;
if (process.env.DENSITY) app.commandLine.appendSwitch('force-device-scale-factor', process.env.DENSITY);
app.on('window-all-closed', () => {});

app.whenReady().then(async () => {
  await new BrowserWindow({ show: false }).loadURL(page('Helper'));
  const main = new BrowserWindow({ width: 900, height: 700 });
  Object.assign(globalThis, {
    main,
    openModal() {
      const modal = new BrowserWindow({ parent: main, modal: true });
      modal.removeMenu();
      return modal.loadURL(page('Modal'));
    },
    addTab(x) {
      const view = new WebContentsView();
      main.contentView.addChildView(view);
      view.setBounds({ x, y: 100, width: 200, height: 200 });
      return view.webContents.loadURL(page('Tab'));
    },
  });
  await main.loadFile('../pages/sight.html');
});
