import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import type { NoticeHook, NoticeKind } from '../../../api/notice.ts';
import type { MigrateOptions, ParleyOptions } from '../../../api/parley.ts';
import { acceptKinds } from '../../../runtime/operations/notice-kinds.ts';
import { messageOf, ParleyError } from '../../../values/errors.ts';
import { fileReads } from '../../../values/read-file.ts';
import { listOf } from '../../../values/wording.ts';
import type { Host } from '../arguments/command.ts';
import { reserveStandardOutput } from '../output/terminal.ts';

const optionExports = [
  'handlers',
  'judges',
  'schemas',
  'guards',
  'policy',
  'limits',
  'roles',
  'authorize',
  'people',
] as const;

export interface HandlersModule {
  /** What goes to `createParley`. */
  readonly options: Pick<ParleyOptions, (typeof optionExports)[number]>;
  readonly onNotice?: NoticeHook<NoticeKind>;
  readonly notices?: readonly NoticeKind[];
  /** All that it exports, for commands that take more from it. */
  readonly exports: Readonly<Record<string, unknown>>;
}

/** Loads a user's `.ts` or `.js` module. A default export that is an object counts as its named exports. */
async function importUserModule(file: string, host: Host): Promise<Readonly<Record<string, unknown>>> {
  if (!existsSync(file)) {
    throw new ParleyError('UNREADABLE_FILE', `${file}: expected a module, but found no such file.`, { file });
  }
  fileReads.publish(file);
  reserveStandardOutput();
  const { importModule } = await import('./import-module.ts');
  try {
    const exports = await importModule(await realpath(file), host.modules);
    return { ...(typeof exports.default === 'object' && exports.default), ...exports };
  } catch (cause) {
    const said = messageOf(cause).trim();
    const advice = said.includes('\ufffd') ? '\nThe file is not in UTF-8, as a module has to be.' : '';
    const message = `${file}: cannot be loaded: ${said}${advice}`;
    throw new ParleyError('UNREADABLE_FILE', message, { file }, { cause });
  }
}

export async function loadHandlers(file: string | undefined, host: Host): Promise<HandlersModule> {
  if (file === undefined) return { options: {}, exports: {} };
  const exports = await importUserModule(file, host);
  const refuse = (message: string): never => {
    throw new ParleyError('INVALID_BINDING', `${file}: ${message}`, { file });
  };
  const { onNotice } = exports;
  const present = optionExports.filter((name) => exports[name] !== undefined);
  if (present.length === 0 && (onNotice ?? exports.invariants) === undefined) {
    const found = listOf(Object.keys(exports), 'and');
    refuse(`expected it to export "handlers" or "judges", but found ${found}.`);
  }
  if (onNotice !== undefined && typeof onNotice !== 'function') {
    refuse(`expected "onNotice" to be a function, but found a value of type ${typeof onNotice}.`);
  }
  return {
    options: Object.fromEntries(present.map((name) => [name, exports[name]])),
    onNotice: onNotice as HandlersModule['onNotice'],
    notices: onNotice === undefined ? undefined : acceptKinds(exports.notices, `${file}: notices`),
    exports,
  };
}

export async function loadTransform(file: string, host: Host): Promise<MigrateOptions['transform']> {
  const exports = await importUserModule(file, host);
  const transform = exports.transform ?? exports.default;
  if (typeof transform === 'function') return transform as MigrateOptions['transform'];
  const message = `${file}: expected it to export a function "transform", but found ${listOf(Object.keys(exports), 'and')}.`;
  throw new ParleyError('INVALID_OPTION', message, { file });
}
