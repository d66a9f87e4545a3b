// Waits for a worker with a plain read of shared memory.
const { Worker, isMainThread, workerData } = require('node:worker_threads');

function wait(flags) {
  let turns = 0;
  while (flags[0] === 0 && turns < 2e9) turns++;
  return turns < 2e9;
}

if (isMainThread) {
  const flags = new Int32Array(new SharedArrayBuffer(8));
  new Worker(__filename, { workerData: flags });
  console.log(wait(flags) ? 'signalled' : 'gave up');
} else {
  Atomics.wait(workerData, 1, 0, 100);
  workerData[0] = 1;
}
