import type { Engine } from '../../api/engine.ts';
import type { Aim } from './service.ts';

/** For `placeFor`: gives no place, and logs each reason once. */
export function leavingOut(engine: Engine, service: string): (aim: Aim, why: string) => undefined {
  const warned = new Set<string>();
  return ({ run, request }, why) => {
    if (!warned.has(why))
      engine.log().warn({ run, request: request.id }, `${service}: a question is not posted, as ${why}.`);
    if (warned.size >= 1_000) warned.clear();
    warned.add(why);
    return undefined;
  };
}
