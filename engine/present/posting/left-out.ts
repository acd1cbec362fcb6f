import type { Engine } from '../../api/engine.ts';
import { BoundedMap } from '../../values/collections.ts';
import type { Aim } from './service.ts';

/** For `placeFor`: gives no place, and logs each reason once. */
export function leavingOut(engine: Engine, service: string): (aim: Aim, why: string) => undefined {
  const warned = new BoundedMap<string, true>(1_000);
  return ({ run, request }, why) => {
    if (!warned.has(why))
      engine.log().warn({ run, request: request.id }, `${service}: a question is not posted, as ${why}.`);
    warned.set(why, true);
    return undefined;
  };
}
