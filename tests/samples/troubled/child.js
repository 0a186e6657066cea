if (process.argv.includes('stay')) setInterval(() => {}, 1000);
else throw new Error('the child gave up');
