const works = {
  thread: function inThread() {},
  forked: function inForked() {},
  utility: function inUtility() {
    process.parentPort.on('message', () => {}).postMessage('up');
  },
};
works[process.argv.at(-1)]();
