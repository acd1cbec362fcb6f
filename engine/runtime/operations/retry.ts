import type { CallOptions } from '../../api/parley.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Command } from '../actor/command.ts';
import { signatureOf } from './call-options.ts';

export function retrying(options: Omit<CallOptions, 'key'>): Command {
  const signature = signatureOf(options, ['by', 'wait'], 'retry');
  return (run) => {
    const { id, requests } = run.state;
    const held = [...requests.values()].filter(({ incident }) => incident);
    if (held.length === 0) {
      throw new ParleyError('NOTHING_TO_RETRY', `run ${id} holds no incident: it is ${run.row.status}.`, {
        run: id,
      });
    }
    for (const request of held) {
      run.append({ type: 'retried', request: request.id, ...signature }, run.deployment.settings.clock.now());
      run.fresh.push(request);
    }
  };
}
