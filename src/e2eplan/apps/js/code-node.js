// Copied into a session's own folder, and required first by each Node process and thread. Notes the functions that run.
// Each has a journal there. It writes to that as it ends, and whenever the file `asked` grows.
(hookChildren) => {
  const MARK = Symbol.for('e2e.code');
  if (globalThis[MARK] || process.type === 'renderer' || process.argv.includes('--type=renderer')) return;
  Object.defineProperty(globalThis, MARK, { value: true });
  const { appendFileSync, watchFile, writeFileSync } = require('node:fs');
  const { join } = require('node:path');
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

  hookChildren(require, __filename);
  if (!isMain) return;

  const { app, utilityProcess } = require('electron');
  takeAfter(app, 'quit');
  // With this feature, each navigation would begin a page's coverage anew.
  const disabled = [app.commandLine.getSwitchValue('disable-features'), 'RenderDocument'];
  app.commandLine.appendSwitch('disable-features', disabled.filter(Boolean).join());
  const { fork } = utilityProcess;
  utilityProcess.fork = (...given) => {
    const child = fork(...given);
    return child.once('spawn', () => tell({ started: `${child.pid}-0` }));
  };
};
