// Another program of the user's, which owns the clipboard. It keeps what it finds there in the file NOTES.
// When the file TAKE_FOCUS appears, it takes the focus, as when the user turns to it.
const { app, BrowserWindow, clipboard } = require('electron');
const { existsSync, renameSync, rmSync, writeFileSync } = require('node:fs');

const { NOTES, TAKE_FOCUS } = process.env;
app.whenReady().then(() => {
  const window = new BrowserWindow({ x: 1200, y: 0, width: 200, height: 200 });
  clipboard.writeText('the-users-own-words');
  setInterval(() => {
    if (existsSync(TAKE_FOCUS) && window.isFocused()) rmSync(TAKE_FOCUS);
    else if (existsSync(TAKE_FOCUS)) window.focus();
    writeFileSync(`${NOTES}.new`, JSON.stringify({ clipboard: clipboard.readText(), focused: window.isFocused() }));
    renameSync(`${NOTES}.new`, NOTES);
  }, 100);
});
