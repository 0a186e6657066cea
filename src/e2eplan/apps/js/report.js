// Makes the function by which the hooks tell the runner of an event. The file holds what must outlast the process.
(require, send, file) => {
  const { appendFileSync, writeFileSync } = require('node:fs');
  const ifRoom = (write, text) => {
    try { write(file, text); } catch { /* the runner reports a full disk itself */ }
  };
  let number = 0;
  ifRoom(writeFileSync, '');
  return (event, facts) => {
    const line = JSON.stringify({ number: ++number, event, facts });
    if (event !== 'windows') ifRoom(appendFileSync, `${line}\n`);
    send(line);
  };
};
