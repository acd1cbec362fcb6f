// One part of a schema as an input of a modal, and what was entered in it as a value.

import { isDeepStrictEqual } from 'node:util';
import type * as types from '@slack/web-api';
import { enteredJson, enteredValue, type Entry } from '../../values/entered-value.ts';
import { shapeOf, withNone, type FieldPick, type FieldShape } from '../../values/form-schema.ts';
import { isList, type Json, type JsonSchema } from '../../values/json.ts';
import { foldName } from '../../values/wording.ts';
import { plain } from './text.ts';

/** What Slack sends for one input. */
export interface InputState {
  readonly value?: string | null;
  readonly selected_date?: string | null;
  readonly selected_option?: { readonly value: string } | null;
  readonly selected_options?: readonly { readonly value: string }[];
}

export interface Control {
  readonly element: types.InputBlockElement;
  readonly hint?: string;
  /** Nothing, if it was left empty. */
  read(state: InputState): Entry | undefined;
  /** What the element needs to begin with this value. Nothing, if Slack would refuse that. */
  initial(value: Json): object | undefined;
}

/** A menu takes no more. */
const mostPicks = 100;
const longestInput = 3_000;

/** What has no better control is typed as JSON. */
export function controlOf(root: JsonSchema, shape: FieldShape): Control {
  const { type, schema } = shape;
  const picks = withNone(shape);
  if (picks) return pickControl(picks);
  if (type === 'string' && schema.format === 'date')
    return {
      element: { type: 'datepicker' },
      read: ({ selected_date: value }) => (value ? { value } : undefined),
      initial: (value) => (isDate(value) ? { initial_date: value } : undefined),
    };
  if (type === undefined || isScalar(type)) {
    const hint =
      schema.format === 'date-time' ? 'With its zone, as in 2030-01-31T17:00:00+01:00.' : undefined;
    return typedControl((text) => enteredValue(text, type), type === 'string' && !schema.format, hint);
  }
  const item = type === 'array' ? shapeOf(root, schema.items) : undefined;
  if (item?.picks && item.picks.length <= mostPicks) {
    const [offered, options] = [item.picks, optionsOf(item.picks)];
    return {
      element: { type: 'multi_static_select', options },
      initial(value) {
        const chosen = options.filter(
          (_, at) => isList(value) && value.some((each) => isDeepStrictEqual(each, offered[at]!.value)),
        );
        return chosen.length > 0 ? { initial_options: chosen } : undefined;
      },
      read: ({ selected_options: chosen }) =>
        chosen?.length ? { value: chosen.map(({ value }) => offered[Number(value)]!.value) } : undefined,
    };
  }
  if (item && isScalar(item.type))
    return typedControl((text) => linesIn(text, item.type), true, 'One on each line.');
  return typedControl(enteredJson, true, `As JSON, in this shape: ${outlineOf(root, shape)}`);
}

const isScalar = (type: string | undefined): boolean => ['string', 'number', 'integer'].includes(type ?? '');

/** `Date` takes the 30th of February for a day in March. */
const isDate = (value: Json): boolean =>
  typeof value === 'string' && (new Date(value).toJSON() as string | null)?.slice(0, 10) === value;

export function pickControl(picks: readonly FieldPick[]): Control {
  const indexOf = (value: Json): number => picks.findIndex((pick) => isDeepStrictEqual(pick.value, value));
  if (picks.length <= mostPicks) {
    // A menu cuts its labels short, so the hint has those whole.
    const details = picks.flatMap(({ label, hint }, at) =>
      hint || label.length > 70 ? `${at + 1}. ${label}${hint ? `: ${hint}` : ''}` : [],
    );
    const options = optionsOf(picks, details.length > 0);
    return {
      element: { type: 'static_select', options },
      initial: (value) => (indexOf(value) < 0 ? undefined : { initial_option: options[indexOf(value)] }),
      hint: details.join('\n') || undefined,
      read: ({ selected_option: chosen }) =>
        chosen ? { value: picks[Number(chosen.value)]!.value } : undefined,
    };
  }
  const read = (text: string): Entry => {
    const alike = picks.filter(({ label }) => foldName(label) === foldName(text));
    const pick = alike.length === 1 ? alike[0] : alike.find(({ label }) => label === text.trim());
    return pick ? { value: pick.value } : { problem: 'This is not one of the choices.' };
  };
  const control = typedControl(read, false, `Type one of: ${picks.map(({ label }) => label).join(', ')}`);
  return { ...control, initial: (value) => control.initial(picks[indexOf(value)]?.label ?? value) };
}

function optionsOf(
  picks: readonly FieldPick[],
  isNumbered = picks.some(({ label }) => label.length > 70),
): types.PlainTextOption[] {
  return picks.map(({ label }, at) => ({
    text: plain(isNumbered ? `${at + 1}. ${label}` : label, 75),
    value: String(at),
  }));
}

/** Numbers are typed as text too, so that Parley's rules read them and not Slack's. */
export function typedControl(read: (text: string) => Entry, multiline: boolean, hint?: string): Control {
  return {
    element: { type: 'plain_text_input', multiline },
    hint,
    read: ({ value }) => (value ? read(value) : undefined),
    initial(value) {
      const lines = [value].flat().map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
      const texts = [lines.join('\n'), JSON.stringify(value)];
      // A value of the wrong type is shown too, so that it can be put right.
      const text = texts.find((each) => isDeepStrictEqual(read(each).value, value)) ?? texts[0]!;
      return text && value !== null && text.length <= longestInput ? { initial_value: text } : undefined;
    },
  };
}

function linesIn(text: string, type: string | undefined): Entry {
  const value: Json[] = [];
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    if (line.trim() === '') continue;
    const entry = enteredValue(line, type);
    if (entry.problem !== undefined) return { problem: `Line ${at + 1}: ${entry.problem}` };
    value.push(entry.value);
  }
  return { value };
}

function outlineOf(root: JsonSchema, { picks, type, schema, members }: FieldShape, depth = 0): string {
  const inner = (part: unknown): string =>
    depth < 3 ? outlineOf(root, shapeOf(root, part), depth + 1) : '…';
  if (picks)
    return picks
      .slice(0, 10)
      .map(({ value }) => JSON.stringify(value))
      .join(' or ');
  if (type === 'array') return `[${inner(schema.items)}, …]`;
  if (type !== 'object') return type === 'string' ? '"…"' : (type ?? '…');
  const named = members.slice(0, 12).map(({ key, part }) => `${JSON.stringify(key)}: ${inner(part)}`);
  return `{${[...named, ...(members.length > 12 ? ['…'] : [])].join(', ')}}`;
}
