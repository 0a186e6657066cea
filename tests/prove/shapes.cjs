// A function of each shape. The plan checks all that is printed on stdout, and nothing on stderr.
const arrow = (n) => ({ n });
class Base {
  constructor() { this.base = 'base'; }
}
class Derived extends Base {
  constructor() {
    super();
    console.error('made');
  }

  get getter() { return 'getter'; }
}
class Plain extends Base {
  constructor() { super(); }
}
function* generator() { yield 'generator'; }
async function later() { return 'later'; }
function nothing() { /* it is no mutant */ }
function never() { return 1; }
// e2e: ignore[mutant] only a developer reads this
function trace() { console.error('trace'); }
const minified=(a,b)=>a?c=>c+"😀":b,tail=()=>{console.error`tail`};

nothing(), trace(), tail(), new Plain();
Promise.all([later(), import('./module.mjs')]).then(function print([word, { exported }]) {
  const made = new Derived();
  console.log(arrow(1).n, made.base, made.getter, ...generator(), word, minified(1)('x'), exported());
});
