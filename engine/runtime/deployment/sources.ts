import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, normalize } from 'node:path';
import type { SourceRef } from '../../api/entry.ts';
import { sourceHash } from '../../values/digest.ts';
import { ParleyError } from '../../values/errors.ts';
import { isDiagramFile } from '../../values/file-kinds.ts';
import { unreadable } from '../../values/read-file.ts';

export type Source = SourceRef & { readonly text: string };

export function sourceOf(kind: Source['kind'], file: string, text: string): Source {
  return { kind, file, hash: sourceHash(text), text };
}

/** As a store keeps them. */
export function textsByHash(sources: readonly Source[]): Map<string, string> {
  return new Map(sources.map(({ hash, text }) => [hash, text]));
}

/** What journals call the folder of the bundled diagrams. */
export const bundledFolder = 'parley-bpmn/processes/';

export const isBundledFile = (file: string): boolean => file.startsWith(bundledFolder);

export interface FoundFiles {
  readonly diagrams: readonly string[];
  /** DMN files that were named, or lie in a folder that was. */
  readonly decisions: readonly string[];
  /** Real paths of the folders in which a `decision ref` may read. */
  readonly folders: readonly string[];
}

export const isDecisionFile = (name: string): boolean => /\.dmn(\.xml)?$/i.test(name);

/**
 * Told of a file that cannot be read at all. If it returns, loading goes on without that file. `diagram` is the
 * file itself, or the diagram that needs it.
 */
export type OnUnreadable = (error: unknown, diagram?: string) => void;

export const stopLoading: OnUnreadable = (error) => {
  throw error;
};

export async function findFiles(
  paths: readonly string[],
  onUnreadable: OnUnreadable = stopLoading,
): Promise<FoundFiles> {
  const seen = new Set<string>();
  const found = { diagrams: [] as string[], decisions: [] as string[], folders: [] as string[] };

  const visit = (path: string, wasNamed: boolean): Promise<number> =>
    gather(path, wasNamed).catch((error: unknown) => {
      onUnreadable(error, path);
      return 1;
    });

  async function gather(path: string, wasNamed: boolean): Promise<number> {
    const [real, stats] = await Promise.all([realpath(path), stat(path)]).catch((cause: unknown) => {
      throw unreadable(path, cause);
    });
    if (wasNamed) found.folders.push(stats.isDirectory() ? real : dirname(real));
    if (seen.has(real)) return 1;
    seen.add(real);
    if (!stats.isDirectory()) return found[isDecisionFile(path) ? 'decisions' : 'diagrams'].push(path) && 1;
    let count = 0;
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      const { name } = entry;
      const isWanted = entry.isDirectory()
        ? name !== 'node_modules'
        : isDiagramFile(name) || isDecisionFile(name);
      if (isWanted && !name.startsWith('.')) count += await visit(join(path, name), false);
    }
    return count;
  }

  for (const path of paths) {
    if (path === '-') found.diagrams.push(path);
    else if ((await visit(normalize(path), true)) === 0) {
      const message = `${path}: expected .bpmn files in this folder, but found none.`;
      onUnreadable(new ParleyError('UNREADABLE_FILE', message, { file: path }));
    }
  }
  return found;
}
