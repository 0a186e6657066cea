// Loaded ahead of Playwright's driver, to spare it work that a run gains nothing by.

// It only passes messages on, so optimising its code costs more than it saves, and so does collecting a tiny heap.
const { setFlagsFromString } = require('node:v8');
['--no-maglev', '--no-turbofan', '--no-parallel-scavenge', '--semi-space-growth-factor=16'].forEach(setFlagsFromString);

// It spends a third of its start compiling itself.
// Node checks its cache against each source file, and does without it where the folder cannot be written.
const { enableCompileCache, flushCompileCache } = require('node:module');

enableCompileCache?.(require('node:path').join(__dirname, '..', '__pycache__', 'driver'));
setImmediate(() => flushCompileCache?.()); // Node would only write it at its exit, but the driver is killed

// The driver offers to compress what it says to Chromium, which over loopback only costs both of them time.
const http = require('node:http');
const { request } = http;
http.request = (options, ...rest) => {
  if (options.path?.startsWith('/devtools/')) delete options.headers?.['Sec-WebSocket-Extensions'];
  return request(options, ...rest);
};
