window.eval = () => { throw new Error('eval is off'); };
Object.freeze(Object.prototype);
const say = (text) => { document.getElementById('out').textContent = text; };
addEventListener('drop', () => say('saw a drop'), true);

const textOf = async (handle) => (await handle.getFile()).text();
async function write(handle) {
  const stream = await handle.createWritable();
  await stream.write('written');
  await stream.close();
  return handle.name;
}
const habits = {
  count: () => Number(sessionStorage.count = Number(sessionStorage.count ?? 0) + 1),
  evaluate: () => window.eval('1'),
  open: async () => (await Promise.all((await showOpenFilePicker({ multiple: true })).map(textOf))).join(' '),
  folder: async () => write(await (await showDirectoryPicker({ mode: 'readwrite' })).getFileHandle('new.txt', { create: true })),
  save: async () => write(await showSaveFilePicker({ suggestedName: 'draft.txt' })),
  print: () => print(),
};
for (const [name, habit] of Object.entries(habits)) {
  const button = document.getElementById('buttons').appendChild(document.createElement('button'));
  button.textContent = button.dataset.testid = name;
  button.onclick = () => Promise.resolve().then(habit).then(say, (error) => say(`${error.name}: ${error.message}`));
}
