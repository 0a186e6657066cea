const inUtility = () => 'utility';

process.parentPort.postMessage(`${inUtility()}`);
process.parentPort.on('message', console.log);
