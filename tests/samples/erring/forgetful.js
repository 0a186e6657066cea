addEventListener('message', () => Promise.reject(new Error('the worker forgot')));
