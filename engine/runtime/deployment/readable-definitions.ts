import { normalize } from 'node:path';
import { describeRemark } from '../../model/faults.ts';
import { ParleyError } from '../../values/errors.ts';
import {
  loadDefinitions,
  readDiagramFile,
  type Bundled,
  type LoadedDefinitions,
  type ReadDiagram,
} from './loaded-definitions.ts';
import type { Settings } from './settings.ts';
import type { OnUnreadable } from './sources.ts';

/**
 * Loads without the diagrams in a folder that cannot run, and then without those that called them. A file that
 * was named itself still stops the loading.
 */
export async function loadReadable(settings: Settings, bundled: Bundled): Promise<LoadedDefinitions> {
  const named = new Set(settings.diagrams.map((path) => normalize(path)));
  const parsed = new Map<string, ReadDiagram>();
  const setAside = new Map<string, ParleyError>();

  async function read(file: string): Promise<ReadDiagram | undefined> {
    if (setAside.has(file)) return undefined;
    if (!parsed.has(file)) parsed.set(file, await readDiagramFile(file));
    return parsed.get(file);
  }

  // The bundled process would run in the place of the user's own drawing of it.
  const replacesBundle = (file: string): boolean =>
    bundled.bundles.some(({ process }) => parsed.get(file)?.[1].processes.some(({ id }) => id === process));

  const onUnreadable: OnUnreadable = (error, file) => {
    if (!(error instanceof ParleyError) || file === undefined || named.has(file) || replacesBundle(file))
      throw error;
    if (!setAside.has(file)) setAside.set(file, error);
  };

  for (;;) {
    const before = setAside.size;
    const loaded = await loadDefinitions(settings, bundled, onUnreadable, { read });
    for (const fault of loaded.faults) {
      const { code, file, line, element } = fault;
      if (code === 'INVALID_BINDING' || !parsed.has(file)) continue;
      onUnreadable(new ParleyError(code, describeRemark(fault), { file, line, element }), file);
    }
    if (setAside.size > before) continue;
    // A binding whose fault is in no diagram may be for a process that was set aside, whose runs still need it.
    const faults = loaded.faults.filter(
      ({ file }) => setAside.size === 0 || loaded.definitions.sources.has(file),
    );
    const warnings = [
      ...[...setAside].map(([file, { message }]) => `${file} is left out. ${message}`),
      ...loaded.faults.filter((fault) => !faults.includes(fault)).map(describeRemark),
    ];
    for (const warning of warnings) settings.logger().warn(warning);
    return { ...loaded, faults, unreadable: [...setAside].map(([file, error]) => ({ file, error })) };
  }
}
