import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, ParleyError } from './errors.ts';

const shortest = 32;
const privateFolder = '.parley';
/** For a store that is not a file. */
export const fallbackSecretFile = `${privateFolder}/secret`;
export const fallbackSecretWarning = `PARLEY_SECRET is not set, so links are signed with ${fallbackSecretFile}. A server elsewhere will refuse them.`;

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

/** A store may lie among files that are committed or published, so its secret goes in a folder that is not. */
export function secretFileBeside(store: string): string {
  const path = existsSync(store) ? realpathSync(store) : store;
  const folder = dirname(path);
  return join(folder, basename(folder) === privateFolder ? '' : privateFolder, `${basename(path)}.secret`);
}

export function secretInEnvironment(name: string): string | undefined {
  const given = process.env[name];
  return given ? acceptSecret(given, name) : undefined;
}

/** The error never shows the value. */
export function acceptSecret(given: unknown, source: string): string {
  const secret = typeof given === 'string' ? given.trim() : '';
  if (/^[!-~]*$/.test(secret) && secret.length >= shortest) return secret;
  const fault =
    secret.length < shortest
      ? `only ${secret.length}`
      : 'a space or another character, as in text that is not in UTF-8';
  throw new ParleyError(
    'INVALID_OPTION',
    `${source}: expected at least ${shortest} ASCII letters, digits or signs, but found ${typeof given === 'string' ? fault : 'no text'}. "openssl rand -hex 32" makes some.`,
  );
}

/** The file is made if it is not there. */
export function secretInFile(file: string): string {
  return acceptSecret(readOrMake(file), file);
}

function readOrMake(file: string): string {
  try {
    if (!existsSync(file)) make(file);
    return readFileSync(file, 'utf8');
  } catch (cause) {
    const message = `${file}: the secret that signs links cannot be kept here: ${messageOf(cause)}. Set PARLEY_SECRET instead.`;
    throw new ParleyError('UNWRITABLE_FILE', message, { file }, { cause });
  }
}

/** Of several commands that start together, one wins, and none reads a file that is half written. */
function make(file: string): void {
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  mkdirSync(dirname(file), { recursive: true });
  const ignoreFile = join(dirname(file), '.gitignore');
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
  writeFileSync(draft, `${newSecret()}\n`, { mode: 0o600, flag: 'wx', flush: true });
  try {
    linkSync(draft, file);
  } catch (thrown) {
    if (!existsSync(file)) throw thrown;
  } finally {
    rmSync(draft);
  }
}
