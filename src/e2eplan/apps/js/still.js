// Makes a page hold still for a picture, as Playwright does for its own. Returns a function that lets it go on.
() => {
  const rootsIn = (root) => [root, ...[...root.querySelectorAll('*')].flatMap((host) => (host.shadowRoot ? rootsIn(host.shadowRoot) : []))];
  const roots = rootsIn(document);
  const animations = roots.flatMap((root) => root.getAnimations()).filter(({ effect, playbackRate }) => effect && playbackRate);
  const endless = animations.filter(({ effect }) => effect.getComputedTiming().endTime === Infinity);
  for (const animation of animations) animation[endless.includes(animation) ? 'cancel' : 'finish']();
  const noCaret = new CSSStyleSheet();
  noCaret.replaceSync('* { caret-color: transparent !important }');
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, noCaret];
  return () => {
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== noCaret);
    for (const animation of endless) animation.play();
  };
};
