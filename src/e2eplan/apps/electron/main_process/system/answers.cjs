// The plan's answers to dialogs. While a person attends, a dialog that has none waits for theirs.
'use strict';
const { statSync } = require('node:fs');
const { report } = require('../runner.cjs');

/** @typedef {'open' | 'save' | 'message'} Kind */
/**
 * @typedef {object} Question
 * @property {string} [title] @property {string} [message] @property {string} [detail] @property {string[]} [buttons]
 * @property {string} [defaultPath] @property {string} [checkboxLabel] @property {boolean} [multiple] @property {boolean} [folders]
 * @property {boolean} [files] @property {string[]} [extensions] @property {boolean} [creates] @property {boolean} [isErrorBox]
 */

/** The runner has the same, but a synchronous dialog cannot wait for it. @type {Record<Kind, any[]>} */
const armed = { open: [], save: [], message: [] };
/** @type {Map<number, (answer: unknown) => void>} */
const waiting = new Map();
let isAttended = false;
let count = 0;

/** @param {Kind} kind */
const isArmed = (kind) => armed[kind].length > 0;

function kindAt(/** @type {string} */ path) {
  try { return statSync(path).isDirectory() ? 'folder' : 'file'; } catch { return ''; }
}

/** @param {Kind} kind @param {Question} question @param {string[]} paths */
function whyNobodyCouldChoose(kind, { multiple, folders, files = !folders, extensions = [], creates }, paths) {
  const wanted = files ? 'file' : 'folder';
  if (paths.length > 1 && !multiple) return `takes one ${wanted}, and the answer has ${paths.length}`;
  const isOffered = (/** @type {string} */ path) => !extensions.length
    || extensions.some((it) => it.endsWith('*') || path.toLowerCase().endsWith(it.toLowerCase().replace(/^\*?\.?/, '.')));
  for (const path of paths) {
    const found = kindAt(path); // a person can make a new folder in the dialog
    const fits = { file: files, folder: folders, '': folders || creates || kind === 'save' }[found];
    if (!fits) return `takes a ${wanted}, and ${path} is none`;
    if (found === 'file' && !isOffered(path)) return `shows only what its \`filters\` allow (${extensions.join(', ')}), and not ${path}`;
  }
  return '';
}

/** @param {Kind} kind @param {Question} question @returns {{ answer: any, checkbox?: boolean }} */
function take(kind, question) {
  const { title, message, detail, buttons, defaultPath, checkboxLabel } = question;
  const answered = isArmed(kind);
  const next = armed[kind].shift() ?? null;
  const checkbox = next?.checkbox;
  const answer = checkbox === undefined ? next : next.button;
  if (checkbox !== undefined && !checkboxLabel) report('impossible-answer', { why: `the message dialog "${message}" has no check box` });
  const why = kind !== 'message' && answer && whyNobodyCouldChoose(kind, question, [answer].flat());
  if (why) report('impossible-answer', { why: `the ${kind} dialog ${why}` });
  const given = Object.entries({ title, message, detail, buttons, default_path: defaultPath, is_error_box: question.isErrorBox }).filter(([, it]) => it);
  report('dialog', { kind, ...Object.fromEntries(given), answered, answer });
  return { answer: why ? null : answer, checkbox };
}

/** @param {Kind} kind @param {Question} question @param {boolean} blocks @param {() => void} answered */
function askThePerson(kind, { defaultPath, checkboxLabel, isErrorBox: _, ...question }, blocks, answered) {
  if (!isAttended || isArmed(kind)) return answered();
  waiting.set(count += 1, (answer) => { armed[kind].push(answer); answered(); });
  const facts = { buttons: [], multiple: false, folders: false, ...question, default_path: defaultPath, checkbox: checkboxLabel };
  return report('question', { number: count, kind, blocks, ...facts });
}

/** @param {Kind} kind @param {Question} question */
function askNow(kind, question) {
  let isAnswered = false;
  askThePerson(kind, question, true, () => { isAnswered = true; });
  const nothing = new Int32Array(new SharedArrayBuffer(4));
  while (!isAnswered) Atomics.wait(nothing, 0, 0, 20); // the inspector interrupts this to bring the answer
  return take(kind, question);
}

/** @param {Kind} kind @param {Question} question @returns {Promise<ReturnType<typeof take>>} */
const askSoon = (kind, question) => new Promise((resolve) => { askThePerson(kind, question, false, () => resolve(take(kind, question))); });

const calls = {
  /** @param {Kind} kind @param {Question} question */
  ask: async (kind, question) => (await askSoon(kind, question)).answer,
  /** @param {Kind} kind @param {unknown} answer */
  arm(kind, answer) { armed[kind].push(answer); },
  /** @param {Kind} kind */
  disarm(kind) { armed[kind].shift(); },
  /** @param {boolean} wanted */
  attend(wanted) { isAttended = wanted; },
  /** @param {number} number @param {unknown} answer */
  reply(number, answer) { waiting.get(number)?.(answer); waiting.delete(number); },
};
module.exports = { isArmed, askNow, askSoon, calls };
