import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, ParleyError } from '../../../values/errors.ts';
import { hasCode, usageError } from '../output/exit-status.ts';
import { warn } from '../output/terminal.ts';
import { isUrl } from './store-target.ts';

const shortest = 32;
const privateFolder = '.parley';
/** For a store that is not a file. */
const fallbackFile = `${privateFolder}/secret`;

/** What signs tokens and links: PARLEY_SECRET, or a private file, made when first needed. */
export function secretFor(store: string): () => string {
  let secret = secretInEnvironment('PARLEY_SECRET');
  return () => {
    if (secret !== undefined) return secret;
    const file = isUrl(store) ? fallbackFile : fileBeside(store);
    secret = checked(readOrMake(file), file);
    if (isUrl(store)) {
      warn(
        `PARLEY_SECRET is not set, so links are signed with ${fallbackFile}. A server elsewhere will refuse them.`,
      );
    }
    return secret;
  };
}

/** For what only this program has to check, so that it also runs where no file can be kept. */
export function orTemporary(lasting: () => string): () => string {
  let temporary: string | undefined;
  return () => {
    try {
      return temporary ?? lasting();
    } catch (error) {
      if (!hasCode(error, 'UNWRITABLE_FILE')) throw error;
      warn(
        `${messageOf(error)} Until then, a picker that is open across a restart has to be answered again.`,
      );
      return (temporary = newSecret());
    }
  };
}

function newSecret(): string {
  return randomBytes(32).toString('hex');
}

/** A store may lie among files that are committed or published, so its secret goes in a folder that is not. */
function fileBeside(store: string): string {
  const path = existsSync(store) ? realpathSync(store) : store;
  const folder = dirname(path);
  return join(folder, basename(folder) === privateFolder ? '' : privateFolder, `${basename(path)}.secret`);
}

export function secretInEnvironment(name: string): string | undefined {
  const given = process.env[name];
  return given ? checked(given, name) : undefined;
}

/** The error never shows the value. */
function checked(given: string, source: string): string {
  const secret = given.trim();
  if (/^[!-~]*$/.test(secret) && secret.length >= shortest) return secret;
  const found = secret.length < shortest ? `only ${secret.length}` : 'a space or another character';
  throw usageError(
    `${source}: expected at least ${shortest} ASCII letters, digits or signs, but found ${found}. "openssl rand -hex 32" makes some.`,
  );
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
