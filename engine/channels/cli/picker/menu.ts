import {
  nothingMore,
  somethingElse,
  type BranchOffer,
  type Entered,
  type Offer,
  type OfferedPick,
  type OutputOffer,
  type ReplyOffer,
} from '../../../present/offer.ts';
import { isObject } from '../../../values/json.ts';
import { fillFacts, fillForm, notBlank } from './form.ts';
import { Closed, type Item, type Prompts } from './prompts.ts';

type Way = Item<() => Entered | Promise<Entered>>;

/** Shows the answers on offer, and gives what was entered. Throws `Closed` if it is left for later. */
export async function showMenu(prompts: Prompts, offer: Offer): Promise<Entered> {
  const later: Way = { label: 'Leave it for later', value: () => Promise.reject(new Closed()) };
  const [message, ways] = menuFor(prompts, offer);
  return (await prompts.decide(message, [...ways, later]))();
}

function menuFor(prompts: Prompts, offer: Offer): [message: string, ways: Way[]] {
  switch (offer.kind) {
    case 'reply':
      return ['Your answer', waysToReply(prompts, offer)];
    case 'branches':
      return [offer.adHoc ? 'What is to be done next?' : 'Which way?', waysToChoose(prompts, offer)];
    case 'facts': {
      const value = async (): Promise<Entered> => ({ data: await fillFacts(prompts, offer.facts) });
      return ['A decision table chooses the way', [{ label: 'Give the facts', value }]];
    }
    case 'output':
      return [offer.isQuestion ? 'Your answer' : 'Is it done?', waysToDo(prompts, offer)];
    case 'condition':
    case 'message':
    case 'signal':
    case 'timer':
      return ['Is it done?', waysToDo(prompts, { isQuestion: false, picks: [] })];
  }
}

function waysToChoose(prompts: Prompts, { branches, multiple, adHoc }: BranchOffer): Way[] {
  const items = branches.map(({ id, name, target }) => ({ value: id, label: name.trim() || `To ${target}` }));
  const several: Way = {
    label: 'Several of these',
    value: async () => ({
      pick: await prompts.pickSeveral(adHoc ? 'Which steps?' : 'Which ways?', items, true),
    }),
  };
  const each = items.map(({ value, label }): Way => ({ label, value: () => ({ pick: value }) }));
  if (adHoc) return [...each, several, { label: nothingMore, value: () => ({ pick: [] }) }];
  return multiple ? [...each, several] : each;
}

function waysToDo(prompts: Prompts, { isQuestion, picks, schema }: Omit<OutputOffer, 'kind'>): Way[] {
  const withOutput = async (): Promise<Entered> => ({
    data: await fillForm(prompts, schema ?? { type: 'object' }, 'Output'),
  });
  if (isQuestion) return [...picks.map(wayToPick), { label: 'Fill in the answer', value: withOutput }];
  if (schema !== undefined) return [{ label: 'Yes: fill in its output', value: withOutput }];
  return [
    { label: 'Yes', value: () => ({ data: {} }) },
    { label: 'Yes, with some output', value: withOutput },
  ];
}

function waysToReply(prompts: Prompts, { picks, ownWords, form, formAddsToPick }: ReplyOffer): Way[] {
  const withForm = (pick: OfferedPick): Way => ({
    ...wayToPick(pick),
    async value() {
      const data = await fillForm(prompts, form!, 'Answer');
      return isObject(data) && Object.keys(data).length === 0 ? { pick: pick.id } : { pick: pick.id, data };
    },
  });
  const ways = picks.map(formAddsToPick ? withForm : wayToPick);
  if (form !== undefined && !formAddsToPick) {
    ways.push({
      label: 'Fill in the answer',
      value: async () => ({ data: await fillForm(prompts, form, 'Answer') }),
    });
  }
  if (ownWords !== 'none') {
    ways.push({
      label: picks.length > 0 && ownWords === 'other' ? somethingElse : 'Type an answer',
      value: async () => ({ words: await prompts.type('In your own words', notBlank) }),
    });
  }
  ways.push({
    label: 'Decline to answer',
    value: async () => ({ declines: true, words: await prompts.type('Why? (optional)', () => undefined) }),
  });
  return ways;
}

function wayToPick({ id, label, isRecommended, isHardToUndo }: OfferedPick): Way {
  return {
    // A hint shows only under the cursor, and the recommendation is to be seen from the start.
    label: isRecommended ? `${label} (recommended)` : label,
    hint: isHardToUndo ? 'hard to undo' : undefined,
    value: () => ({ pick: id }),
  };
}
