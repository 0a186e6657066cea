// Starts the next of a chain of children. The last one answers, and each adds the flags that it sees.
const { fork } = require('node:child_process');
const threads = require('node:worker_threads');

function descend([way, ...rest]) {
  const start = {
    thread: () => new threads.Worker(__filename, { argv: rest }),
    fork: () => fork(__filename, rest),
    utility: () => require('electron').utilityProcess.fork(__filename, rest),
  }[way];
  if (!start) return Promise.resolve([]);
  return new Promise((resolve) => { start().once('message', resolve); });
}
module.exports = descend;

const port = threads.parentPort ?? process.parentPort;
const answer = port ? (it) => port.postMessage(it) : process.send?.bind(process);
const flags = [...process.execArgv, process.env.NODE_OPTIONS ?? ''].filter((flag) => /inspect|debug|require/.test(flag));
if (answer) descend(process.argv.slice(2)).then((below) => answer([flags, ...below]));
