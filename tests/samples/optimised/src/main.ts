import { check } from './checks';
import isFilled, { Box, Counter, hook, kept, normalize, validate as isValid } from './util';

function saves() {
  process.argv.forEach(normalize);
  process.argv.forEach(hook);
  console.log(isValid(process.argv.length), isFilled(process.argv[2]), new Box(1));
  kept();
}
function counts() {
  isValid(2);
  hook();
  check();
  process.exitCode = normalize(String(new Counter().next())) === '1' ? 0 : 1;
}
function idles() {}

({ saves, counts, idles })[process.argv[2]]();
