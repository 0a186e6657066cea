// Fetches an address with an Agent of its own, which heeds no proxy variable and finds every host on this machine.
const { execFileSync } = require('node:child_process');
const { text } = require('node:stream/consumers');
const { Worker, parentPort, workerData } = require('node:worker_threads');

const lookup = (_host, { all }, found) => (all ? found(null, [{ address: '127.0.0.1', family: 4 }]) : found(null, '127.0.0.1', 4));
const get = (url) => new Promise((resolve) => {
  const client = require(url.startsWith('https') ? 'node:https' : 'node:http');
  client.get(url, { agent: new client.Agent({ lookup }) }, (reply) => resolve(text(reply))).on('error', () => resolve('failed'));
});
const inAThread = (url, options) => new Promise((resolve) => { new Worker(__filename, { workerData: url, ...options }).once('message', resolve); });
const further = {
  grandchild: async (url) => String(execFileSync(process.execPath, [__filename, url], { env: {} })),
  thread: (url) => inAThread(url, { env: {} }),
  net: async (url) => (await require('electron').net.fetch(url)).text(),
  plain: (url) => inAThread(url),
};
const say = (answer) => (parentPort ?? process.parentPort)?.postMessage(answer) ?? process.stdout.write(answer);
const [url, way] = workerData ? [workerData] : process.argv.slice(2);
if (require.main === module || process.parentPort) (further[way] ?? get)(url).then(say);
module.exports = { get, inAThread };
