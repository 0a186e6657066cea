// Built with: esbuild src/main.ts --bundle --minify --sourcemap --charset=utf8 --platform=node --outfile=out/main.js
import { pad } from 'pad';
import { Counter, shout } from './words';

if (process.argv[2] === 'count') Counter.zero().next().then(console.log);
else console.log(shout(pad('hi')), Counter.zero());
