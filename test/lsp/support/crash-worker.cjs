// Preloaded into the server. It makes the worker die on checking a buffer that asks for it.
const { isMainThread, parentPort } = process.getBuiltinModule('node:worker_threads');

const buffers = new Map();

function sabotage({ changes, call }) {
  for (const [path, text] of changes?.buffers ?? []) buffers.set(path, text);
  const text = (call?.operation === 'check' && buffers.get(call.params.path)) || '';
  if (text.includes('// exit')) process.exit(3);
  if (text.includes('// throw')) throw new Error('Sabotage.');
  for (const hoard = []; text.includes('// hoard');) hoard.push(new Array(100_000).fill(0));
}

// Listening before the worker does would take its first messages from it.
if (!isMainThread) {
  const listen = parentPort.on.bind(parentPort);
  parentPort.on = (event, listener) =>
    listen(event, (message) => {
      sabotage(message);
      listener(message);
    });
}
