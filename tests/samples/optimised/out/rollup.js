(function() {
  "use strict";
  function normalize(text) {
    return text;
  }
  function hook() {
  }
  function validate(count) {
    return count > 0;
  }
  function isFilled(text) {
    return text !== "";
  }
  function kept() {
    console.log("kept");
  }
  class Base {
  }
  class Counter extends Base {
    constructor(start = 0) {
      super();
      this.start = start;
      this.step = 1;
      console.log("made");
      console.log("twice");
    }
    next() {
      return this.start + this.step;
    }
  }
  class Box {
    constructor(size) {
      this.size = size;
    }
  }
  function saves() {
    process.argv.forEach(normalize);
    process.argv.forEach(hook);
    console.log(validate(process.argv.length), isFilled(process.argv[2]), new Box(1));
    kept();
  }
  function counts() {
    process.exitCode = normalize(String(new Counter().next())) === "1" ? 0 : 1;
  }
  function idles() {
  }
  ({ saves, counts, idles })[process.argv[2]]();
})();
//# sourceMappingURL=rollup.js.map
