// Copied into a session's own folder, and required first by each Node process and thread. Notes the functions that run.
// Each has a journal there. It writes to that as it ends, and whenever the file `asked` grows.
(() => {
  const MARK = Symbol.for('e2e.code');
  if (globalThis[MARK] || process.type === 'renderer' || process.argv.includes('--type=renderer')) return;
  Object.defineProperty(globalThis, MARK, { value: true });
  const { appendFileSync, watchFile, writeFileSync } = require('node:fs');
  const { join } = require('node:path');
  const { ChildProcess } = require('node:child_process');
  const threads = require('node:worker_threads');
  const { stringify } = JSON;
  const { pid } = process;
  const isMain = process.type === 'browser' && threads.isMainThread;
  const name = `${pid}-${threads.threadId}-${process.hrtime.bigint()}`;
  const ifRoom = (write, file, text) => {
    try { write(join(__dirname, file), text); } catch { /* the runner finds no answer, and says so */ }
  };
  const tell = (facts) => ifRoom(appendFileSync, `${name}.jsonl`, `${stringify(facts)}\n`);
  tell({ world: isMain ? 'main' : 'node', app: process.env.E2E_CODE_OF });

  const session = new (require('node:inspector').Session)();
  const ask = (method, given) => {
    let answer;
    session.post(method, given, (_error, result) => { answer = result; });
    return answer;
  };
  const wanted = new Set();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { scriptId, url, hash } }) => {
    if (!/[/\\]/.test(url) || /^node:|[/\\](node_modules|default_app\.asar)[/\\]/.test(url) || url.includes('code-node.')) return;
    wanted.add(scriptId);
    ifRoom(writeFileSync, `${name}-${scriptId}.js`, ask('Debugger.getScriptSource', { scriptId })?.scriptSource);
    tell({ script: { scriptId, url, hash } });
  });
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true }); // as in pages.py, which says why
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });

  function take(facts) {
    const scripts = ask('Profiler.takePreciseCoverage')?.result;
    if (scripts) tell({ ran: scripts.filter(({ scriptId }) => wanted.has(scriptId)), ...facts });
  }
  function takeAfter(emitter, event) {
    const { emit } = emitter;
    emitter.emit = function emitAndTake(...given) {
      try { return emit.apply(this, given); } finally { if (given[0] === event) take({ ended: true }); }
    };
  }
  watchFile(join(__dirname, 'asked'), { persistent: false, interval: 10 }, ({ size }) => take({ asked: size }));
  takeAfter(process, 'exit');
  process.on('worker', (worker) => {
    const thread = `${pid}-${worker.threadId}`;
    worker.once('online', () => tell({ started: thread }));
    worker.once('exit', () => tell({ gone: thread }));
  });

  // Whatever environment a child is given, it loads this too.
  const flag = `--require ${stringify(__filename)}`;
  const options = (given = '') => (given.includes(flag) ? given : `${flag} ${given}`.trim());
  const hooked = (env = process.env) => ({ ...env, NODE_OPTIONS: options(env.NODE_OPTIONS) });
  process.env.NODE_OPTIONS = options(process.env.NODE_OPTIONS);
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function spawnHooked(how) {
    const isOptions = (pair) => pair.startsWith('NODE_OPTIONS=');
    const own = `NODE_OPTIONS=${options(how.envPairs?.find(isOptions)?.slice('NODE_OPTIONS='.length))}`;
    return spawn.call(this, { ...how, envPairs: how.envPairs && [...how.envPairs.filter((it) => !isOptions(it)), own] });
  };
  if (!isMain) return;

  // A thread reads NODE_OPTIONS anew only if it has an environment of its own.
  threads.Worker = new Proxy(threads.Worker, {
    construct: (Worker, [file, given], target) =>
      Reflect.construct(Worker, [file, given?.env === threads.SHARE_ENV ? given : { ...given, env: hooked(given?.env) }], target),
  });
  require('node:module').syncBuiltinESMExports();
  const { app, utilityProcess } = require('electron');
  takeAfter(app, 'quit');
  // With this feature, each navigation would begin a page's coverage anew.
  const disabled = [app.commandLine.getSwitchValue('disable-features'), 'RenderDocument'];
  app.commandLine.appendSwitch('disable-features', disabled.filter(Boolean).join());
  const { fork } = utilityProcess;
  utilityProcess.fork = (script, ...rest) => {
    const [args, given] = Array.isArray(rest[0]) || rest.length > 1 ? rest : [[], rest[0]];
    const child = fork(script, args, { ...given, env: hooked(given?.env) });
    return child.once('spawn', () => tell({ started: `${child.pid}-0` }));
  };
})();
