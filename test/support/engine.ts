import type { ParleyOptions } from 'parley-bpmn';
import { onTestFinished } from 'vitest';
import { bundled } from '../../bundled.ts';
import { createEngine } from '../../engine/runtime/create-engine.ts';

/** What a channel is handed, with the services besides. It is closed when the test ends. */
export async function engineWith(options: ParleyOptions = {}) {
  const engine = await createEngine(options, bundled);
  onTestFinished(() => engine.parley.close());
  return engine;
}
