// Loaded ahead of Playwright's driver, which spends half of its start compiling itself.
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
