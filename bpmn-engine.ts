import './engine/values/package-folder.ts';
import { bundled } from './bundled.ts';
import type { AdapterOptions, EngineOptions } from './engine/api/bpmn-engine.ts';
import { optionsFor } from './engine/channels/bpmn-engine/engine-options.ts';

export type { AdapterOptions, Ask, Call, EngineOptions } from './engine/api/bpmn-engine.ts';

/** Options with which your own `new Engine(…)` runs the discussion, by itself or called from your process. */
export function engineOptions(options: AdapterOptions): Promise<EngineOptions> {
  return optionsFor(options, bundled);
}
