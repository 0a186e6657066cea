const { app, BrowserWindow, ipcMain } = require('electron');
const fs = require('node:fs');
const path = require('node:path');

const file = path.join(process.env.NOTES, 'notes.json');
ipcMain.handle('load', () => JSON.parse(fs.readFileSync(file, 'utf8')).notes);
ipcMain.handle('save', (_, notes) => fs.writeFileSync(file, JSON.stringify({ notes, saved: Date.now() })));
app.whenReady().then(() => new BrowserWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } }).loadFile('index.html'));
