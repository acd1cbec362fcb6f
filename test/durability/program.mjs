// A user's program, built on the compiled package. It calls whichever method of Parley its parent names.
import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { createParley, wait } from '../../dist/index.js';

const { store, diagrams, effectsFile, daysAhead, quiet } = JSON.parse(process.argv[2]);

let effects = 0;
/** Something done to the world, which a crash does not take back. */
function effect(what) {
  const id = `${process.pid}.${++effects}`;
  appendFileSync(effectsFile, `${JSON.stringify({ id, pid: process.pid, ...what })}\n`);
  return id;
}

const begin = ({ runId, request, idempotencyKey, attempt }) =>
  effect({ type: 'step', run: runId, request: request.id, idempotencyKey, attempt });

async function step(context) {
  const id = begin(context);
  await sleep(effects % 4);
  return { [context.request.element]: id };
}

async function build(context) {
  const { data, signal, attempt } = context;
  if (attempt > 1 || !data.holdUntil) return step(context);
  const id = begin(context);
  signal.addEventListener('abort', () => effect({ type: 'aborted', run: context.runId }));
  while (!existsSync(data.holdUntil) && !signal.aborted) {
    if (data.block) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    else await sleep(10);
  }
  return { A_Build: id };
}

const bindings = {
  handlers: {
    Release: {
      A_Build: build,
      A_Test: step,
      A_Lint: step,
      A_Approve: ({ data }) =>
        wait({ prompt: 'Ship it?', ...(data.deadline && { deadline: data.deadline }) }),
      A_Ship: (context) => {
        context.notify('Shipped.');
        return step(context);
      },
    },
  },
  judges: {
    Release: {
      GW_Approved: async (context) => ({
        choice: context.data.silent ? 'no' : 'yes',
        output: await step(context),
      }),
    },
  },
};

const opening = createParley({
  store,
  diagrams,
  logger: pino({ level: quiet ? 'silent' : 'warn' }, process.stderr),
  clock: { now: () => Date.now() + daysAhead * 86_400_000 },
  ...bindings,
});

const extras = {
  ready: () => {},
  /** With `dieAtNotice`, it is killed after hearing of a notice and before it can say so. */
  work: (parley, { dieAtNotice = false, ...options } = {}) =>
    parley.work({
      ...options,
      onNotice(notice) {
        effect({ type: 'notice', notice });
        if (dieAtNotice) process.kill(process.pid, 'SIGKILL');
      },
    }),
  /** Waits for an agreed moment, so that several programs make their calls together. */
  at(parley, moment, method, ...args) {
    while (Date.now() < moment);
    return parley[method](...args);
  },
};

opening.catch(() => {});
process.on('disconnect', () => process.exit());
process.on('message', ({ id, method, args }) => {
  opening
    .then((parley) => (extras[method] ? extras[method](parley, ...args) : parley[method](...args)))
    .then(
      (result) => process.send({ id, result }),
      (error) => process.send({ id, error: { ...error, message: error.message } }),
    );
});
