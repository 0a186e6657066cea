const face = '😀😀'; exports.beforeRelaunch = () => face;

exports.neverRuns = function neverRuns() {
  return function nestedInIt() {};
};
