// Makes a page hold still for a picture, as Playwright does for its own. Returns a function that lets it go on.
const { addStyle, allRoots } = require('../dom.cjs');

function holdStill() {
  const roots = allRoots();
  const animations = roots.flatMap((root) => root.getAnimations()).filter(({ effect, playbackRate }) => effect && playbackRate);
  const endless = animations.filter(({ effect }) => effect?.getComputedTiming().endTime === Infinity);
  for (const animation of animations) animation[endless.includes(animation) ? 'cancel' : 'finish']();
  const showCaret = addStyle(roots, '* { caret-color: transparent !important }');
  return () => {
    showCaret();
    for (const animation of endless) animation.play();
  };
}

module.exports = { holdStill };
