import type { Finding, Severity } from '../../../tools/check/analysis/rule.ts';
import { checkDiagrams, findingFor } from '../../../tools/check/check-diagrams.ts';
import { ParleyError } from '../../../values/errors.ts';
import { counted } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, loadOptions } from '../arguments/options.ts';
import { argument, flag, repeated } from '../arguments/parameters.ts';
import { isBundledName } from '../arguments/process-choice.ts';
import { loadHandlers } from '../core/user-module.ts';
import { exit } from '../output/exit-status.ts';
import { bold, dim, oneLine, print, printJson, red, yellow, type Text } from '../output/terminal.ts';

export const diagramsArgument = {
  targets: argument('<diagram...>', 'files, folders, or the name of a bundled process'),
};

export const check = defineCommand({
  details: 'The exit status is 1 if there is an error or a warning. Notes leave it 0.',
  parameters: {
    ...diagramsArgument,
    diagrams: loadOptions.diagrams,
    handlers: loadOptions.handlers,
    missingCalls: loadOptions.missingCalls,
    schedules: flag('--schedules', 'check timer start events as for a worker that has this flag'),
    ignore: repeated('--ignore <rule>', 'leave out the findings of this rule'),
    ...jsonOption,
  },
  examples: [
    'parley check flows/',
    'parley check flows/ --handlers handlers.ts --ignore unbound-step',
    'parley check flows/deploy.bpmn --json',
  ],
  async action({ targets, diagrams, handlers, missingCalls, schedules, ignore, json }, host) {
    const bundledNames = targets.filter((target) => isBundledName(target, host));
    const paths = [...targets.filter((target) => !bundledNames.includes(target)), ...diagrams];
    const aboutModule: Finding[] = [];
    const module = await loadHandlers(handlers, host).catch((thrown: unknown) => {
      if (!(thrown instanceof ParleyError)) throw thrown;
      aboutModule.push(findingFor(thrown));
    });
    const options = { ...module?.options, diagrams: paths, missingCalls, schedules };
    const checked = await checkDiagrams(options, host.bundled, { bundledNames, ignore });
    const findings = [...aboutModule, ...checked.findings];
    const count = (severity: Severity): number =>
      findings.filter((each) => each.severity === severity).length;
    const ok = count('note') === findings.length;

    if (json) {
      printJson({ ok, files: checked.files, findings });
    } else {
      for (const finding of findings) print(findingLine(finding));
      const counts = (['error', 'warning', 'note'] as const)
        .filter(count)
        .map((severity) => counted(count(severity), severity));
      const summary = [...(ok ? ['no faults'] : []), ...counts].join(', ');
      print(findings.length > 0 && '\n', `Checked ${counted(checked.files.length, 'diagram')}: ${summary}.`);
    }
    if (findings.some(({ rule }) => rule === 'unreadable-file')) return exit.usage;
    return ok ? exit.ok : exit.failed;
  },
});

const colours = { error: red, warning: yellow, note: dim };

function findingLine({ file, line, element, severity, message, rule }: Finding): Text {
  const place = bold(file, line > 0 && `:${line}`, element !== undefined && ` ${element}`);
  return [place, ': ', colours[severity](severity), ': ', oneLine(message), dim(` [${rule}]`)];
}
