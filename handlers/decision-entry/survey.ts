import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SurveyEntries } from '../../engine/api/survey.ts';
import { ParleyError, type JsonObject, type Parley } from '../../engine/index.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { readJson, unreadable } from '../../engine/values/read-file.ts';
import { didYouMean, show } from '../../engine/values/wording.ts';
import type { HeldDraft } from '../../schemas/decision-draft.ts';
import { entryFields } from '../../schemas/decision-entry.ts';
import { readCommonSchema } from './entry-schema.ts';
import { decisionEntry } from './index.ts';
import { drawPage } from './page.ts';

/** Looking for a near spelling reads every id, so it is done for only so many references. */
const mostHints = 100;

/** Checks each entry by running the process on it, with nobody to ask, and then checks them together. */
export const surveyEntries: SurveyEntries = async (parley, folder, common, onProgress) => {
  if (common !== undefined) await readCommonSchema(common);
  const files = await entryFiles(folder);
  const problems = new Map(files.map((file) => [file, [] as string[]]));
  const decisions = new Map<string, JsonObject>();
  const fileWithId = new Map<string, string>();
  const drawn: JsonObject[] = [];

  for (const [done, file] of files.entries()) {
    onProgress(done, files.length);
    const found = problems.get(file)!;
    try {
      const entry = await readJson(file);
      if (!isObject(entry))
        throw new ParleyError('INVALID_INPUT', `expected an entry, but found ${show(entry)}.`);
      if (typeof entry.id === 'string') {
        const twin = fileWithId.get(entry.id);
        if (twin === undefined) fileWithId.set(entry.id, file);
        else found.push(`id: expected an id of its own, but ${twin} has ${show(entry.id)} too.`);
      }
      // The atlas has other types of entry, to which a decision may be related.
      if (isOtherType(entry)) continue;
      decisions.set(file, entry);
      found.push(...(await problemsOf(parley, entry, common)));
      if (found.length === 0) drawn.push(entry);
    } catch (thrown) {
      if (!(thrown instanceof ParleyError)) throw thrown;
      found.push(thrown.message.replace(`${file}: `, '').replace(`${file}:`, 'line '));
    }
  }

  let hints = 0;
  for (const [file, { related }] of decisions) {
    for (const id of isList(related) ? related : []) {
      if (typeof id !== 'string' || fileWithId.has(id)) continue;
      const hint = hints++ < mostHints ? didYouMean(id, fileWithId.keys()) : '';
      problems.get(file)!.push(`related: no entry in the folder has the id ${show(id)}.${hint}`);
    }
  }
  return {
    files,
    findings: [...problems].flatMap(([file, messages]) => messages.map((message) => ({ file, message }))),
    page: () => drawPage(drawn, decisions.size - drawn.length),
  };
};

/** A misspelt "decision" is not another type: that would let an entry go unchecked. */
function isOtherType({ type, who_paid: whoPaid }: JsonObject): boolean {
  return typeof type === 'string' && whoPaid === undefined && didYouMean(type, ['decision']) === '';
}

async function entryFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw unreadable(folder, cause);
  });
  const isSkipped = (part: string): boolean => part.startsWith('.') || part === 'node_modules';
  const files = names.filter(
    (name) => /(?<!\.schema)\.json$/i.test(name) && !name.split(sep).some(isSkipped),
  );
  if (files.length > 0) return files.sort().map((name) => join(folder, name));
  throw new ParleyError('INVALID_INPUT', `${folder}: expected .json files of entries, but found none.`, {
    file: folder,
  });
}

async function problemsOf(
  parley: Parley,
  entry: JsonObject,
  common: string | undefined,
): Promise<readonly string[]> {
  if (isObject(entry.draft)) return ['expected an entry, but found the record of a held draft.'];
  let run = await parley.start(decisionEntry.process, { input: { draft: entry, common } });
  if (run.open.some(({ prompt }) => prompt !== undefined)) run = await parley.answer(run.id, null);
  if (run.end === 'End_Held') return (run.output as HeldDraft).open_items;
  if (run.end !== 'End_Published')
    return [run.error?.message ?? `expected a verdict, but the run is ${run.status}.`];
  // A run forgives a draft its spelling, but the file itself has to conform.
  const published = run.output as JsonObject;
  return entryFields
    .filter((field) => !isDeepStrictEqual(entry[field], published[field]))
    .map((field) => `${field}: expected ${show(published[field])}, but found ${show(entry[field])}.`);
}
