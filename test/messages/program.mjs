// A program that the tests of messages race and kill. It takes calls over IPC.
import { createParley } from '../../dist/index.js';
import { dieAfter } from './watched-drivers.mjs';

const { at, ...options } = JSON.parse(process.argv[2]);
let now = at;
const opening = createParley({ ...options, clock: { now: () => now } });
const own = { dieAfter, advance: (milliseconds) => void (now += milliseconds) };

async function answer({ id, method, args }) {
  try {
    const parley = await opening;
    process.send({ id, result: await (own[method] ?? parley[method])(...args) });
  } catch ({ code, message }) {
    process.send({ id, error: { code, message } });
  }
}

process.on('disconnect', () => process.exit());
process.on('message', (call) => void answer(call));
