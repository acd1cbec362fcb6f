import type { CallOptions } from '../../api/parley.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import type { Command } from '../actor/command.ts';
import { signatureOf } from './call-options.ts';

export function cancelling(options: Pick<CallOptions, 'by'> & { readonly reason?: string }): Command {
  const signature = signatureOf(options, ['by', 'reason'], 'cancel');
  const remark = options.reason !== undefined && { reason: messageOf(options.reason) };
  return (run) => {
    const { id, outcome } = run.state;
    if (outcome === undefined) {
      run.append(
        { type: 'stopped', status: 'cancelled', ...signature, ...remark },
        run.deployment.settings.clock.now(),
      );
    } else if (outcome.status !== 'cancelled') {
      throw new ParleyError(
        'RUN_FINISHED',
        `run ${id} cannot be cancelled: it is ${outcome.status} already.`,
        { run: id },
      );
    }
  };
}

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
