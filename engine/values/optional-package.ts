import { ParleyError } from './errors.ts';

/** Imports what only one feature needs, and so is not installed with Parley. `packages` is as `npm install` takes them. */
export async function importOptional<Module>(
  feature: string,
  packages: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code !== 'ERR_MODULE_NOT_FOUND' && code !== 'MODULE_NOT_FOUND') throw cause;
    const message = `${feature}: a package that it needs is not installed. Run "npm install ${packages}" where Parley is installed.`;
    throw new ParleyError('INVALID_OPTION', message, {}, { cause });
  }
}
