import type { Bindings } from '../../api/bindings.ts';
import { activitiesAt } from '../../model/activities.ts';
import { branchesOf, yesOrNo } from '../../model/branches.ts';
import { hasEvent } from '../../model/event-parts.ts';
import { throwIfAny } from '../../model/faults.ts';
import type { Node, Process } from '../../model/model.ts';
import { choosesFlows, isDecidingGateway, writesRecord } from '../../model/traits.ts';
import { fitsSlot } from '../../runtime/deployment/binding-rules.ts';
import { loadDefinitions, type Bundled } from '../../runtime/deployment/loaded-definitions.ts';
import { settingsOf } from '../../runtime/deployment/settings.ts';
import { findBranch, type Branch } from '../../values/branch.ts';
import { DataTypes } from './data-types.ts';
import { comment, literal, union } from './type-text.ts';

/**
 * A TypeScript module, of types alone, for these diagrams and the bundled ones. Only with a handlers module's
 * `bindings` are the handlers held to schemas, since a table that compiles without them has to go on doing so.
 */
export async function writeTypes(
  diagrams: readonly string[],
  bundled: Bundled,
  bindings?: Bindings,
): Promise<string> {
  const { schemas, guards } = bindings ?? {};
  const loaded = await loadDefinitions(settingsOf({ diagrams, schemas, guards }), bundled);
  const { definitions } = loaded;
  // A missing callee or decision is no fault here: a handler that is yet to be written may stand in for it.
  throwIfAny([...definitions.faults, ...loaded.faults.filter(({ code }) => code === 'INVALID_SCHEMA')]);
  const processes = [...definitions.processes.values()].sort((one, other) => (one.id < other.id ? -1 : 1));
  const ends = ({ nodes }: Process): string =>
    union([...nodes.values()].filter(writesRecord).map(({ id }) => id));
  const types = new DataTypes(loaded);
  const entries = processes.map((process) => `  ${literal(process.id)}: ${types.ofProcess(process)};\n`);
  const handlers = table('Handlers', processes, (node) => handlerType(node, bindings && types));
  return `// Written by \`parley types\`. Do not edit it: run that again when a diagram or a schema changes.
import type * as parley from 'parley-bpmn';

/** Lets an interface describe the data: only plain object types count as JSON. */
type Plain<T> = Copied<T> extends parley.Json ? Copied<T> : T;
type Copied<T> = T extends parley.Json | Function ? T : unknown extends T ? T : { [Key in keyof T]: Copied<T[Key]> };

export type ProcessId = ${union(processes.map(({ id }) => id))};

/** The ends at which each process can finish with a record. */
export type Ends = {
${processes.map((process) => `  ${literal(process.id)}: ${ends(process)};\n`).join('')}};

/** For \`createParley<Processes>(…)\`. */
export type Processes = {
${entries.join('')}};

${handlers}
${table('Judges', processes, judgeType)}
${table('Guards', processes, (node) => (fitsSlot(node, 'guard') ? 'parley.Guard<Plain<Data>>' : undefined))}
${types.declarations}`;
}

// Aliases, not interfaces: only those fit the index signatures of `createParley`'s options.
function table(
  name: string,
  processes: readonly Process[],
  typeOf: (node: Node) => string | undefined,
): string {
  const tables = processes.map((process) => {
    const rows = [...process.nodes.values()].flatMap((node) => {
      const type = typeOf(node);
      return type === undefined ? [] : [member('    ', node, type)];
    });
    // `{}` would take any key.
    return member('  ', process, rows.length === 0 ? 'Record<string, never>' : `{\n${rows.join('')}  }`);
  });
  return `export type ${name}<Data = parley.JsonObject> = {\n${tables.join('')}};\n`;
}

function member(indent: string, { id, name }: Node | Process, type: string): string {
  return `${comment(indent, name === id ? undefined : name)}${indent}readonly ${literal(id)}?: ${type};\n`;
}

function handlerType(node: Node, types: DataTypes | undefined): string | undefined {
  const slots = ['handler', 'input', 'items'] as const;
  const unfit = slots.filter((slot) => !fitsSlot(node, slot));
  if (unfit.length === slots.length) return undefined;
  const data = dataType(node);
  const ofHandler = types ? `${data}, ${types.ofResult(node)}` : data;
  const ofBinding = types ? `${ofHandler}, ${types.ofCallInput(node)}` : data;
  const binding = `Omit<parley.HandlerBinding<${ofBinding}>, ${union(unfit)}>`;
  return unfit.includes('handler') ? binding : `parley.Handler<${ofHandler}> | ${binding}`;
}

/** With the local variables of the step, and of the sub-processes around it. */
function dataType(node: Node): string {
  const locals: string[] = [];
  for (let holder: Node | undefined = node; holder; holder = holder.parent) {
    for (const { target, isAssociation } of holder.mappings?.inputs ?? [])
      if (!isAssociation) locals.push(target[0]);
  }
  return locals.length === 0
    ? 'Plain<Data>'
    : `Plain<Data> & Readonly<Record<${union(locals)}, parley.Json>>`;
}

function judgeType(node: Node): string | undefined {
  if (!fitsSlot(node, 'judge')) return undefined;
  const branches = choosesFlows(node) || isDecidingGateway(node.type) ? branchesOf(node) : [];
  const steps = node.body?.chooser ? activitiesAt(node.body.chooser) : [];
  const isYesOrNo = node.loop !== undefined || hasEvent(node, 'conditional');
  const names = union([
    ...spellingsOf(steps),
    ...spellingsOf(branches),
    ...(isYesOrNo ? yesOrNo(node).map(({ id }) => id) : []),
  ]);
  return `parley.Judge<Plain<Data>, ${names}> | parley.JudgeBinding<Plain<Data>, ${names}>`;
}

function spellingsOf(branches: readonly Branch[]): string[] {
  return branches.flatMap((branch) =>
    [branch.name, branch.id, branch.target].filter((choice) => findBranch(branches, choice) === branch),
  );
}
