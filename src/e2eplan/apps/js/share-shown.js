// The share of an element that nothing clips. One that is larger than the window is pictured beyond it.
(element) => new Promise((resolve) => {
  const { width, height } = element.getBoundingClientRect();
  const rootMargin = window === window.top && (width > innerWidth || height > innerHeight) ? '1000000px' : '1px';
  new IntersectionObserver(([entry], observer) => {
    observer.disconnect();
    resolve(entry.intersectionRatio);
  }, { rootMargin }).observe(element);
});
