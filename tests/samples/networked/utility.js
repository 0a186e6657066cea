fetch(process.argv[2]).then((reply) => reply.text()).catch(() => 'failed').then((text) => process.parentPort.postMessage(text));
