const say = (message) => (process.parentPort ? process.parentPort.postMessage(message) : process.send(message));
const ways = {
  throw() { throw new Error('the child gave up'); },
  logAndExit() { process.on('uncaughtException', () => setTimeout(() => process.exit(2), 20)); ways.throw(); },
  reject() { Promise.reject(new Error('the child forgot')); setTimeout(() => process.exit(), 50); },
  signal() { process.kill(process.pid, 'SIGKILL'); },
  nest() { require('node:child_process').fork(__filename, ['throw']); },
  exit() { process.exit(1); },
  stay() { say('up'); setInterval(() => {}, 1000); },
};
ways[process.argv[2]]();
