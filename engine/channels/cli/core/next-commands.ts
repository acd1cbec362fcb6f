import type { OpenRequest, Run } from '../../../api/run.ts';
import { offerOf } from '../../../present/offer.ts';
import { writtenParty } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { withoutPassword } from '../../../values/store-address.ts';
import { storeTarget } from '../arguments/store-target.ts';
import { cyan, tell } from '../output/terminal.ts';
import type { Setup } from './with-engine.ts';

/** What a later command must be told again to carry a run on as this one would. */
export type Resumption = Omit<Setup, 'clock'> & {
  readonly out?: string;
  /** The command will be run in another shell, which need not have this one's PARLEY_STORE. */
  readonly isForAnotherShell?: boolean;
};

/** A word as a POSIX shell takes it literally. Control characters use `$'…'`, so that they can be shown. */
export function quote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (!/[\p{Cc}\p{Bidi_Control}]/u.test(word)) return `'${word.replaceAll("'", `'\\''`)}'`;
  const spelt = word.replace(/[\p{Cc}\p{Bidi_Control}'\\]/gu, (character) =>
    Buffer.from(character).toString('hex').replace(/../g, '\\x$&'),
  );
  return `$'${spelt}'`;
}

type FlagValue = string | number | boolean | Party | readonly string[] | undefined;

/** Options as words. A list repeats its option, and `true` is one that takes no value. */
export function flags(given: Readonly<Record<string, FlagValue>>): string[] {
  return Object.entries(given).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => {
      if (typeof value === 'boolean') return value ? [`--${name}`] : [];
      return [`--${name}`, typeof value === 'object' ? writtenParty(value) : String(value)];
    }),
  );
}

export function commandLine(name: string, args: readonly string[], options: readonly string[]): string {
  const words = args.some((word) => word.startsWith('-'))
    ? [...options, '--', ...args]
    : [...args, ...options];
  return ['parley', name, ...words].map(quote).join(' ');
}

/** The flag that finds the store, unless it is the one that is found without. */
export function storeFlags({ store, isForAnotherShell }: Resumption): string[] {
  if (store === undefined || (store === storeTarget() && !isForAnotherShell)) return [];
  return flags({ store: withoutPassword(store) });
}

/** Gives the command for a listing's next page. */
export function tellMore(
  name: string,
  args: readonly string[],
  options: readonly string[],
  from: Resumption,
): void {
  tell('\nMore: ', cyan(commandLine(name, args, [...options, ...storeFlags(from)])));
}

function loadFlags(from: Resumption): string[] {
  // The store has the run's diagrams. Only handlers need them loaded, to be bound to.
  const loading = { handlers: from.handlers, diagrams: from.diagrams, 'missing-calls': from.missingCalls };
  const rules = flags({
    'missed-cycles': from.missedCycles,
    'allow-path': from.allowedPaths?.map(withoutPassword),
  });
  return [...(from.handlers === undefined ? [] : flags(loading)), ...rules, ...storeFlags(from)];
}

export function runCommand(
  name: string,
  run: Run,
  from: Resumption,
  args: readonly string[] = [],
  options: readonly string[] = [],
): string {
  return commandLine(name, [run.id, ...args], [...options, ...loadFlags(from), ...flags({ out: from.out })]);
}

/** The command that resolves a request, with words in capitals to be filled in; none for a timer that is set. */
export function commandFor(request: OpenRequest, run: Run, from: Resumption): string | undefined {
  const { id, askedOf, passed } = request;
  const by = flags({ by: passed?.to ?? (askedOf?.kind === 'agent' ? askedOf : undefined) });
  const complete = (...options: string[]): string =>
    runCommand('complete', run, from, [id], [...options, ...by]);
  const offer = offerOf(request);
  switch (offer.kind) {
    case 'reply': {
      const naming = [...flags({ request: id }), ...by];
      return offer.form === undefined || offer.picks.length > 0
        ? runCommand('answer', run, from, ['REPLY'], naming)
        : runCommand('answer', run, from, [], ['--data', 'JSON', ...naming]);
    }
    case 'output':
      return offer.schema === undefined ? complete() : complete('--output', 'JSON');
    case 'facts':
      return complete('--output', 'JSON');
    case 'branches':
      return complete('--choice', 'BRANCH');
    case 'message':
      return runCommand(
        'send',
        run,
        from,
        [offer.name],
        flags({ 'correlation-key': request.correlationKey }),
      );
    case 'signal':
      return runCommand('send', run, from, [offer.name], ['--signal']);
    case 'timer':
      return request.due === undefined ? complete() : undefined;
    case 'condition':
      return complete();
  }
}
