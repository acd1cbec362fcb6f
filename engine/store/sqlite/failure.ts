import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';

/** The result codes that are told apart here, from sqlite.org/rescode.html. */
const resultCodes = new Map([
  [1, 'SQLITE_ERROR'],
  [3, 'SQLITE_PERM'],
  [5, 'SQLITE_BUSY'],
  [8, 'SQLITE_READONLY'],
  [11, 'SQLITE_CORRUPT'],
  [13, 'SQLITE_FULL'],
  [15, 'SQLITE_PROTOCOL'],
  [19, 'SQLITE_CONSTRAINT'],
  [26, 'SQLITE_NOTADB'],
  [522, 'SQLITE_IOERR_SHORT_READ'],
  [778, 'SQLITE_IOERR_WRITE'],
  [4874, 'SQLITE_IOERR_SHMSIZE'],
]);

/** When a statement that gives many rows fails, the driver reports only SQLite's words for the code. */
const codesByMessage = new Map([
  ['database is locked', 'SQLITE_BUSY'],
  ['locking protocol', 'SQLITE_PROTOCOL'],
  ['database disk image is malformed', 'SQLITE_CORRUPT'],
]);

/** `SQLITE_BUSY`, `ENOSPC` and the like; empty if the error has no code. */
function codeOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return '';
  if ('sqliteExtendedCode' in thrown && typeof thrown.sqliteExtendedCode === 'number') {
    // An extended code has its primary code in the lowest byte.
    const extended = thrown.sqliteExtendedCode;
    return resultCodes.get(extended) ?? resultCodes.get(extended & 0xff) ?? '';
  }
  const code = 'code' in thrown && typeof thrown.code === 'string' ? thrown.code : '';
  return codesByMessage.get(thrown.message) ?? code;
}

export function isBusy(thrown: unknown): boolean {
  return /^SQLITE_(BUSY|PROTOCOL)$/.test(codeOf(thrown));
}

export function storeError(code: ErrorCode, file: string, problem: string, cause?: unknown): ParleyError {
  return new ParleyError(code, `${file}: ${problem}`, { file }, cause === undefined ? {} : { cause });
}

export function notAStore(file: string, found: string, cause?: unknown): ParleyError {
  const advice = 'It was left as it is. Name another file, or restore this one from a backup.';
  return storeError('STORE_DAMAGED', file, `expected a Parley store, but found ${found}. ${advice}`, cause);
}

export function damagedRow(file: string, what: string, run?: string): ParleyError {
  const message = `${file}: ${what} is damaged, and was left as it is. Restore the store from a backup.`;
  return new ParleyError('STORE_DAMAGED', message, run === undefined ? { file } : { file, run });
}

/** What SQLite or the file system threw, in words that name the store and say what to do. */
export function explain(file: string, thrown: unknown): ParleyError {
  if (thrown instanceof ParleyError) return thrown;
  const code = codeOf(thrown);
  const said = messageOf(thrown);
  if (code === 'SQLITE_NOTADB') return notAStore(file, 'a file that is not a SQLite database', thrown);
  // The statements are fixed, so a plain SQLITE_ERROR means that a table or an index is not as it was made.
  if (/^SQLITE_(CORRUPT|ERROR|CONSTRAINT|IOERR_SHORT_READ)/.test(code)) {
    return notAStore(file, `a database that is damaged or cut short (${said})`, thrown);
  }
  // SQLite says FULL only for ENOSPC; a quota or a limit on file size comes as a failed write.
  if (/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|ENOSPC|EDQUOT)$/.test(code)) {
    const problem = `could not write to the store: its disk is full, over a quota or failing (${said}).`;
    return storeError(
      'STORE_FULL',
      file,
      `${problem} What was stored is safe. Make room and try again.`,
      thrown,
    );
  }
  if (/^(SQLITE_READONLY|SQLITE_PERM|EACCES|EPERM|EROFS)/.test(code)) {
    const problem = `expected to be allowed to write to the store and its folder (${said}).`;
    return storeError('STORE_READ_ONLY', file, `${problem} Change the permissions, or use a copy.`, thrown);
  }
  const problem = isBusy(thrown)
    ? 'another program keeps the store locked. End its transaction and try again.'
    : `could not use the store (${said}). Check the path and the disk, and try again.`;
  return storeError('STORE_UNAVAILABLE', file, problem, thrown);
}
