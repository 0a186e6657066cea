// 😀 Offsets after this line differ between UTF-16, UTF-8 and code points.
const inPage = () => 'page';

window.ask().then((words) => {
  document.getElementById('out').textContent = [...words, inPage(), inInline(), inProtocol()].join(' ');
});
