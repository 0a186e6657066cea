// Dialogs take the plan's answers, and nothing opens. They refuse the options that Electron's own would.
// `disableDialogs` is not heeded: a page's `alert` and `confirm` still need an answer.
'use strict';
const electron = require('electron');
const { answerEcho, demandEchoes } = require('../echo.cjs');
const { keepPageDialogsClosed } = require('../private.cjs');
const { askNow, askSoon } = require('./answers.cjs');
const { demand, isText, shownLabel } = require('./arguments.cjs');

const { app, dialog } = electron;
const TEXT_OPTIONS = {
  title: 'Title', message: 'Message', detail: 'Detail', buttonLabel: 'Button label', defaultPath: 'Default path',
  nameFieldLabel: 'Name field label', checkboxLabel: 'checkboxLabel',
};
// Electron's own box for an uncaught exception, which is already reported.
const OWN_ERROR_BOX = 'A JavaScript error occurred in the main process';

/** A window may come before them. @param {any[]} given @param {object} otherwise @param {(keyof typeof TEXT_OPTIONS)[]} texts */
function optionsIn([first, second], otherwise, texts) {
  const options = (!first || first instanceof electron.BaseWindow ? second : first) ?? otherwise;
  answerEcho(options.title);
  if (!app.isReady()) throw new Error('dialog module can only be used after app is ready');
  const wrong = texts.find((name) => options[name] !== undefined && !isText(options[name]));
  if (wrong) throw new TypeError(`${TEXT_OPTIONS[wrong]} must be a string`);
  return options;
}

/** @param {any[]} given */
function toOpen(given) {
  const { title, message, defaultPath, filters, properties = [] } = optionsIn(given, { title: 'Open' }, ['title', 'buttonLabel', 'defaultPath', 'message']);
  if (!Array.isArray(properties)) throw new TypeError('Properties must be an array');
  const [multiple, folders, files, creates] = ['multiSelections', 'openDirectory', 'openFile', 'promptToCreate'].map((it) => properties.includes(it));
  const extensions = Array.isArray(filters) ? filters.flatMap((it) => it?.extensions).filter(isText) : [];
  return { title, message, defaultPath, multiple, folders, files: files || !folders, creates, extensions };
}

/** @param {any[]} given */
function toSave(given) {
  const { title, message, defaultPath } = optionsIn(given, { title: 'Save' }, ['title', 'buttonLabel', 'defaultPath', 'message', 'nameFieldLabel']);
  return { title, message, defaultPath };
}

/** The button that Esc presses. @param {Electron.MessageBoxOptions} options */
function cancelIdOf({ buttons = [], cancelId, defaultId }) {
  const named = buttons.findIndex((label) => /^(cancel|no)$/i.test(label));
  return cancelId ?? (named >= 0 ? named : Number(defaultId === 0 && buttons.length > 1));
}

/** @param {any[]} given */
function messageBox(given) {
  /** @type {Electron.MessageBoxOptions} */
  const options = optionsIn(given, {}, ['title', 'message', 'detail', 'checkboxLabel']);
  const { title, message, detail, checkboxLabel, checkboxChecked, buttons: labels = [], type = 'none', noLink = false } = options;
  if (!['none', 'info', 'warning', 'error', 'question'].includes(type)) throw new TypeError('Invalid message box type');
  if (!Array.isArray(labels) || !labels.every(isText)) throw new TypeError('Buttons must be an array');
  if (typeof noLink !== 'boolean') throw new TypeError('noLink must be a boolean');
  if (checkboxChecked && !checkboxLabel) throw new Error('checkboxChecked requires that checkboxLabel also be passed');
  const buttons = labels.length ? labels.map((label) => (options.normalizeAccessKeys ? shownLabel(label) : label)) : ['OK'];
  return {
    question: { title, message, detail, buttons, checkboxLabel },
    isAborted: options.signal?.aborted,
    /** @param {{ answer: any, checkbox?: boolean }} reply */
    outcome: ({ answer, checkbox }) => ({
      response: buttons.includes(answer) ? buttons.indexOf(answer) : cancelIdOf(options),
      checkboxChecked: checkbox ?? Boolean(checkboxChecked),
    }),
  };
}

function replaceDialogs() {
  dialog.showOpenDialogSync = (/** @type {any[]} */ ...given) => {
    const { answer } = askNow('open', toOpen(given));
    return answer?.length ? answer : undefined;
  };
  dialog.showOpenDialog = (/** @type {any[]} */ ...given) => askSoon('open', toOpen(given))
    .then(({ answer }) => ({ canceled: !answer?.length, filePaths: answer ?? [] }));
  dialog.showSaveDialogSync = (/** @type {any[]} */ ...given) => askNow('save', toSave(given)).answer ?? '';
  dialog.showSaveDialog = (/** @type {any[]} */ ...given) => askSoon('save', toSave(given))
    .then(({ answer }) => ({ canceled: !answer, filePath: answer ?? '' }));
  dialog.showMessageBoxSync = (/** @type {any[]} */ ...given) => {
    const { question, outcome } = messageBox(given);
    return outcome(askNow('message', question)).response;
  };
  dialog.showMessageBox = (/** @type {any[]} */ ...given) => {
    const { question, outcome, isAborted } = messageBox(given);
    return (isAborted ? Promise.resolve({ answer: null }) : askSoon('message', question)).then(outcome);
  };
  dialog.showErrorBox = (...given) => {
    answerEcho(...given);
    const [title, message] = demand(given, isText, isText);
    if (title !== OWN_ERROR_BOX) askNow('message', { title, message, buttons: ['OK'], isErrorBox: true });
  };
  dialog.showCertificateTrustDialog = (/** @type {any[]} */ ...given) => askSoon('message', messageBox(given).question).then(() => {});
}

function install() {
  app.on('web-contents-created', (_event, contents) => keepPageDialogsClosed(contents));
  replaceDialogs();
  const names = /** @type {const} */ (['showOpenDialog', 'showOpenDialogSync', 'showSaveDialog', 'showSaveDialogSync', 'showMessageBox', 'showMessageBoxSync']);
  demandEchoes({
    ...Object.fromEntries(names.map((name) => [`dialog.${name}`, (echo) => Reflect.apply(electron.dialog[name], dialog, [{ title: echo }])])),
    'dialog.showErrorBox': (echo) => electron.dialog.showErrorBox(echo, echo),
  });
}

module.exports = { install };
