// `fetch` joins the chunks that have come by the time the app reads, so the app would see them apart only by chance.
// A model fixture names their sizes in a header, and the app reads them as they were sent.
'use strict';

/** @param {Response} response */
function keepChunksApart(response) {
  const sizes = response.headers?.get('x-e2e-chunks')?.split(',').map(Number);
  if (!sizes) return response;
  const realBody = () => /** @type {ReadableStream<Uint8Array>} */ (Reflect.get(Object.getPrototypeOf(response), 'body', response));
  let /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */ reader;
  let /** @type {Uint8Array} */ unread = new Uint8Array();
  const body = new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      if (!reader) (reader = realBody().getReader()).closed.catch((error) => controller.error(error)); // not sooner, as `text()` needs it unlocked
      while (!unread.length) {
        const { done, value } = await reader.read();
        if (done) {
          controller.close();
          controller.byobRequest?.respond(0);
          return;
        }
        unread = value;
      }
      const size = Math.min(sizes[0] || Infinity, unread.length);
      if (!(sizes[0] -= size)) sizes.shift();
      controller.enqueue(new Uint8Array(unread.subarray(0, size)));
      unread = unread.subarray(size);
    },
    cancel: (reason) => (reader ?? realBody()).cancel(reason),
  });
  return Object.defineProperty(response, 'body', { value: body, configurable: true });
}

module.exports = { keepChunksApart };
