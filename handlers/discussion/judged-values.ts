// What the guard of GW_WhatCameBack makes of the values in a judge's output.

import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../engine/values/json.ts';
import { show } from '../../engine/values/wording.ts';
import { allowsOther, hasWords, isAnswer, validValues } from './answers.ts';
import type { DiscussionData, Shown, Values } from './data.ts';
import { exactValues, isExactPick } from './exact-reply.ts';
import { pickedIn } from './picks.ts';
import { readReply } from './read-reply.ts';
import { undeterminedIn, valuesOf } from './subject.ts';

type Field = keyof Values;

interface Weighed {
  /** What may be recorded. */
  readonly values: Values;
  /** What may only be read back. */
  readonly unconfirmed: Values;
  /** Some of `values` is more than the reply plainly says. */
  isInterpreted?: boolean;
  /** Why some of `values` is not what the judge gave. */
  correction?: string;
}

/** Holds each value that a judge has settled on against what the person sent. */
export function weigh(output: unknown, data: DiscussionData, shown: Shown): Weighed {
  const offered = valuesIn(output, data);
  const fields = Object.keys(offered) as Field[];
  const exact = exactValues(shown);
  const plain = fields.every((field) => field in exact) ? exact : { ...readReply(shown).values, ...exact };
  const earlier = shown.open ? valuesOf(data) : {};
  const said = { ...earlier, ...plain };
  const isFixed = (field: Field): boolean =>
    field in exact ||
    (field in plain && shown.reply.other === true) ||
    // A reply that plainly gives all that was open has no words left in which to change the rest.
    (field in earlier && shown.stillOpen.every((open) => open in plain));

  const weighed: Weighed = { values: {}, unconfirmed: {} };
  for (const field of fields) {
    const value = offered[field];
    if (isDeepStrictEqual(value, said[field])) {
      Object.assign(weighed.values, { [field]: value });
    } else if (isFixed(field)) {
      Object.assign(weighed.values, { [field]: said[field] });
      weighed.correction = `The reply is exactly ${show(said[field])}, so the ruling for ${show(value)} does not count.`;
    } else if (isOutsideOptions(field, value, data) || isUnsupported(shown, field in plain)) {
      Object.assign(weighed.unconfirmed, { [field]: value });
    } else {
      Object.assign(weighed.values, { [field]: value });
      weighed.isInterpreted = true;
    }
  }
  return weighed;
}

function isOutsideOptions(field: Field, value: unknown, data: DiscussionData): boolean {
  return field !== 'repositories' && undeterminedIn(data).length === 0 && !isAnswer(data, value);
}

/** Whether the judge goes against a form, or has no words to go by: none at all, or only the pick of a harness. */
function isUnsupported(shown: Shown, isPlainlyGiven: boolean): boolean {
  const { reply, replyCount, isLiteral } = shown;
  if (isLiteral) return false;
  if (reply.data !== undefined) return isPlainlyGiven;
  return !hasWords(reply.text) || (!replyCount && isExactPick(shown, reply.text));
}

/** What to read back: the judge's `suggest`, and what it could not settle. Nothing that goes against an exact pick. */
export function suggestedIn(
  suggest: unknown,
  unconfirmed: Values,
  data: DiscussionData,
  shown: Shown,
): Values | undefined {
  const offered = !shown.open ? { answer: suggest } : isObject(suggest) ? suggest : { harness: suggest };
  const exact = exactValues(shown);
  const suggested = Object.entries({ ...unconfirmed, ...valuesIn(offered, data) }).filter(
    ([field, value]) => {
      if (field in exact) return isDeepStrictEqual(exact[field as Field], value);
      // An answer such as "2" could not be confirmed by giving it again, since that picks an option.
      return typeof value !== 'string' || [undefined, value].includes(pickedIn(value, shown.options)?.id);
    },
  );
  return suggested.length > 0 ? Object.fromEntries(suggested) : undefined;
}

/** The valid values of a judge's output. An answer about a precondition is any text. */
function valuesIn(output: unknown, data: DiscussionData): Values {
  if (undeterminedIn(data).length === 0) return validValues(data, output, allowsOther(data));
  return isObject(output) && hasWords(output.answer) ? { answer: output.answer } : {};
}
