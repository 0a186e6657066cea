// Windows opens links through its shell, which no stand-in on the PATH can replace. So those commands are not started.
'use strict';
const { appendFileSync } = require('node:fs');
const { hookChildren } = require('../../instrument/node_process/children.cjs');
const { divertPrograms } = require('./programs.cjs');

const OPENER = /(?:^|[\s"&;\\])(?:start|start-process|explorer(?:\.exe)?"?|url\.dll,\w+)\s/i;
const LINK = /(?<![\w\\/])(?:[a-z][a-z\d+.-]+:\/\/|mailto:)[^\s"']+/i;

/** The link that a command line would open, if any. @param {string} line */
function linkOpenedBy(line) {
  const encoded = line.match(/(?:powershell|pwsh).*\s-e(?:nc(?:odedcommand)?)?\s+(\S+)/i)?.[1];
  const command = encoded ? Buffer.from(encoded, 'base64').toString('utf16le') : line;
  const opener = OPENER.exec(command);
  const rest = opener ? command.slice(opener.index + opener[0].length) : '';
  const link = LINK.exec(rest);
  // Before the link there may be only a title and switches. Anything else is a program that is given a link.
  const isAlone = link && /^(?:\s|""|"[^"]*"\s|[/-]\w+)*["']?$/.test(rest.slice(0, link.index));
  return isAlone ? link[0].replace(/\^(.)/g, '$1') : null;
}

/** @param {string} hook The file that calls this. @param {string} opened The file that gets a line for each link. */
function install(hook, opened) {
  divertPrograms((line) => {
    const link = linkOpenedBy(line);
    if (link) appendFileSync(opened, `${link}\n`);
    return Boolean(link);
  });
  hookChildren(hook);
}

module.exports = { install };
