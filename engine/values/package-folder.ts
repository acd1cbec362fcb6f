// The entry points import this first, and it imports nothing but Node, so that a program into which Parley was
// bundled fails here and not somewhere in a dependency.

import { createRequire } from 'node:module';
import { dirname, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageFolder(): string {
  try {
    // By the package's own name, which finds the same folder from the source and from `dist/`.
    const folder = dirname(createRequire(import.meta.url).resolve('parley-bpmn/package.json'));
    if (fileURLToPath(import.meta.url).startsWith(folder + sep)) return folder;
    throw new Error(`This code is not in ${folder}.`);
  } catch (cause) {
    throw new Error(
      `parley-bpmn cannot be bundled, as it loads diagrams and database drivers from its own folder. Mark it as external: serverExternalPackages: ['parley-bpmn'] in next.config, or --external:parley-bpmn for esbuild.`,
      { cause },
    );
  }
}

export const packageFolder = findPackageFolder();
