// A store is named by a file's path or by a URL, which may hold a password.

/** Also a mistyped URL. Taken for a file, it would be shown in messages, password and all. */
export function isPostgres(target: string): boolean {
  return /^\s*postgres(ql)?:/i.test(target);
}

/** Whether it names no file. */
export function isUrl(target: string): boolean {
  return isPostgres(target) || /^[a-z][a-z\d+.-]+:\/\//i.test(target);
}

/** The target as it may be shown. */
export function withoutPassword(target: string): string {
  if (!isUrl(target)) return target;
  return target
    .replace(/^([^/]*\/\/[^:/@]*):[^/]*@/, '$1@')
    .replace(/(?<=[?&])\w*password=[^&]*&?/gi, '')
    .replace(/[?&]$/, '');
}
