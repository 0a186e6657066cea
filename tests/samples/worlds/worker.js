function inWebWorker() {
  postMessage('up');
}
inWebWorker();
