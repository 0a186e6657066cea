// Runs in each page. `print()` is reported, and opens no dialog.
{
  const { debug } = console;
  const { stringify } = JSON;
  window.print = function print() {
    dispatchEvent(new Event('beforeprint'));
    debug(`e2e:printed ${stringify({ title: document.title, url: location.href.slice(0, 2000), silent: false, printer: null })}`);
    dispatchEvent(new Event('afterprint'));
  };
}
