import { ParleyError, type Parley, type Run } from 'parley-bpmn';

function anyMove(parley: Parley, { id, open }: Run, roll: (bound: number) => number) {
  const request = open[roll(open.length)];
  const output = { n: roll(3) };
  if (request?.adHoc) {
    const choice = request.branches!.filter(() => roll(3) > 0).map((step) => step.id);
    return parley.complete(id, request.id, { choice });
  }
  if (request === undefined || request.kind === 'timer' || request.condition === 'n = 1')
    return parley.next(id);
  if (request.kind === 'signal') return parley.send(id, { signal: request.signal!, payload: output });
  if (request.kind === 'choice')
    return parley.complete(id, request.id, { choice: request.branches![roll(2)]!.id });
  const fails = request.kind === 'task' && roll(15) === 0;
  return parley.complete(id, request.id, fails ? { error: { code: 'E' } } : { output });
}

/** Resolves one of the run's open requests, unless a timer gets there first. */
export function randomMove(parley: Parley, run: Run, roll: (bound: number) => number) {
  return anyMove(parley, run, roll).catch((error) => {
    if (!(error instanceof ParleyError && /TOO_LATE|NOTHING_WAITS|ALREADY/.test(error.code))) throw error;
    return parley.get(run.id);
  });
}
