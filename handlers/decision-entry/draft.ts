import type { Context, Json, JsonObject } from '../../engine/index.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import { foldName } from '../../engine/values/wording.ts';
import type { DecisionEntryInput, HeldDraft } from '../../schemas/decision-draft.ts';
import { decisionEntry, entryFields, type EntryField } from '../../schemas/decision-entry.ts';
import type { Draft, EntryData, Step } from './data.ts';
import { entrySchema, readCommonSchema } from './entry-schema.ts';

export async function A_TakeDraft({ data }: Context<DecisionEntryInput>): Promise<Partial<EntryData>> {
  return {
    draft: draftIn(data as JsonObject),
    commonSchema: data.common === undefined ? undefined : await readCommonSchema(data.common),
  };
}

export function draftIn(input: JsonObject): Draft {
  return tidied((input.draft ?? input) as Draft);
}

/** The draft in the schema's order and spelling. Nothing here changes what it says. */
export function tidied(draft: Draft): Draft {
  const fields = entryFields.map((field) => [field, tidy(field, draft[field])] as const);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function tidy(field: EntryField, value: Json | undefined): Json | undefined {
  if (field === 'type') return 'decision';
  if (value === null || (typeof value === 'string' && value.trim() === '')) return undefined;
  if (field === 'date_start' || field === 'date_end') {
    return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : value;
  }
  if (field !== 'instrument' || typeof value !== 'string') return value;
  const spelt = foldName(value).replace(/[ _]/g, '-');
  return decisionEntry.properties.instrument.enum.find((each) => each === spelt) ?? value;
}

/** The end's own schema cannot know the run's common schema, so that is held to here. */
export const End_Published: Step<JsonObject> = ({ data: { draft, commonSchema } }) => {
  const problems = schemaProblems(entrySchema(commonSchema), draft);
  if (problems.length > 0) throw new Error(`the entry does not conform to its schema: ${problems.join(' ')}`);
  return draft;
};

export const End_Held: Step<HeldDraft> = ({ data: { draft, gaps, askedOf, deadline, common } }) => ({
  draft: draft as HeldDraft['draft'],
  open_items: gaps.map(({ problem }) => problem),
  askedOf,
  deadline,
  common,
});
