import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ParleyError } from '../../values/errors.ts';
import { packageFolder } from '../../values/package-folder.ts';
import { readText } from '../../values/read-file.ts';

export const viewerScript = 'bpmn-viewer.js';

/** Every script and style sheet that a page may load, by file name. */
export async function loadAssets(): Promise<ReadonlyMap<string, string>> {
  const files = new Map<string, string>();
  for (const path of ['dist/browser', 'engine/channels/web/styles']) {
    const folder = join(packageFolder, path);
    const names = await readdir(folder).catch(() => {
      throw new ParleyError(
        'UNREADABLE_FILE',
        `${folder}: the page has not been built. Run "npm run build".`,
      );
    });
    for (const name of names) if (/\.(js|css)$/.test(name)) files.set(name, join(folder, name));
  }
  return new Map(
    await Promise.all([...files].map(async ([name, file]) => [name, await readText(file)] as const)),
  );
}
