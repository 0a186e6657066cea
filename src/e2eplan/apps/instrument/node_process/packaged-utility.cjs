// A package's utility process takes no `--require`. So it is started with this script, which runs ours and then the app's.
'use strict';

const [, files] = process.argv.splice(1, 2);
for (const file of JSON.parse(files)) require(file);
require('node:module').runMain();
