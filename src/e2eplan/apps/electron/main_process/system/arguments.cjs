// Lets a stand-in refuse the arguments that Electron's own function would.
'use strict';

/** Each test is for one argument that must be there. @param {any[]} given @param {((value: any) => unknown)[]} tests */
function demand(given, ...tests) {
  tests.forEach((fits, index) => {
    if (index >= given.length) throw new TypeError('Insufficient number of arguments.');
    const value = given[index];
    if (fits(value)) return;
    const shown = typeof value === 'string' || value === null || value === undefined ? value : '';
    throw new TypeError(`Error processing argument at index ${index}, conversion failure from ${shown}`);
  });
  return given;
}

/** @param {unknown} value */
const isText = (value) => typeof value === 'string';
/** @param {unknown} value */
const isObject = (value) => Object(value) === value;
/** @param {unknown} value @returns {string} */
const demandText = (value) => demand([value], isText)[0];
/** A label as it is shown, without the marks of its access key. @param {string} label */
const shownLabel = (label) => label.replace(/&(.)/g, '$1');

module.exports = { demand, demandText, isText, isObject, shownLabel };
