import type { ParleyOptions } from '../../api/parley.ts';
import type { Fault } from '../../model/faults.ts';
import { loadDefinitions, type Bundled } from '../../runtime/deployment/loaded-definitions.ts';
import { remarksOn } from '../../runtime/deployment/remarks.ts';
import { settingsOf, type Settings } from '../../runtime/deployment/settings.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { Finding, Report } from './analysis/rule.ts';

export interface CheckOptions {
  /** The names of bundled processes to check as well. */
  readonly bundledNames?: readonly string[];
  /** Rules to leave out. */
  readonly ignore?: readonly string[];
}

export interface Checked {
  readonly files: readonly string[];
  /** By file, then by line. */
  readonly findings: readonly Finding[];
}

/** Everything that is wrong with what `createParley` would be given. Nothing is run. */
export async function checkDiagrams(
  options: ParleyOptions,
  bundled: Bundled,
  { bundledNames = [], ignore = [] }: CheckOptions = {},
): Promise<Checked> {
  const { rules, ignorable } = await import('./rules.ts');
  for (const name of ignore.filter((each) => !ignorable.includes(each))) {
    const message = `expected a rule that can be ignored, but found ${show(name)}.${didYouMean(name, ignorable)}`;
    throw new ParleyError('INVALID_OPTION', message);
  }
  const findings: Finding[] = [];
  // A broken decision file is reported by each step that names it, so repeats are dropped.
  const thrown = new Map<string, Finding>();
  const keep = (error: unknown): void => {
    if (!(error instanceof ParleyError)) throw error;
    thrown.set(error.message, findingFor(error));
  };
  let settings: Settings;
  try {
    settings = settingsOf(options);
  } catch (error) {
    keep(error);
    settings = settingsOf({ diagrams: options.diagrams, missingCalls: options.missingCalls });
  }
  const loaded = await loadDefinitions(settings, bundled, keep);
  const isWanted = ({ id }: { readonly id: string }): boolean =>
    loaded.supplied.has(id) || bundledNames.includes(loaded.bundles.get(id)?.name ?? '');
  const diagrams = loaded.definitions.diagrams.filter(
    ({ processes }) => processes.length === 0 || processes.some(isWanted),
  );

  for (const diagram of diagrams) {
    const { file } = diagram;
    for (const remark of remarksOn(diagram, loaded))
      findings.push({ rule: 'no-effect', severity: 'warning', ...remark });
    for (const [name, rule] of Object.entries(rules).filter(([each]) => !ignore.includes(each))) {
      const report: Report = ({ id: element, line }, severity, message, part) =>
        void findings.push({ rule: part ? `${name}/${part}` : name, severity, file, line, element, message });
      await rule({ diagram, loaded, report });
    }
  }
  return {
    files: diagrams.map(({ file }) => file),
    findings: [
      ...thrown.values(),
      ...loaded.faults.map(asFinding),
      ...findings.filter(({ rule }) => !ignore.includes(rule)),
    ].sort((one, other) =>
      one.file === other.file ? one.line - other.line : one.file < other.file ? -1 : 1,
    ),
  };
}

function asFinding({ code, ...remark }: Fault): Finding {
  return { rule: code.toLowerCase().replaceAll('_', '-'), severity: 'error', ...remark };
}

/** An error's message begins with its place, which a finding keeps apart. */
export function findingFor({ code, message, details }: ParleyError): Finding {
  const { file = 'handlers and judges', line = 0, element } = details;
  const rest = message.startsWith(file)
    ? message.slice(file.length).replace(/^(:\d+)?( \S+)?: /, '')
    : message;
  return asFinding({ code, file, line, element, message: rest });
}
