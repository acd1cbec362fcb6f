import type { DecisionFilter, DecisionPage, RememberedDecision } from '../../api/decisions.ts';
import { decisionsIn, type DecisionStore } from '../../store/contract/decisions.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { checkKeys } from '../../values/keys.ts';
import { describeParty, type Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { isSameParty } from '../../values/same-party.ts';
import { searchFor } from '../../values/search.ts';
import { foldName, show } from '../../values/wording.ts';
import { viewDecision } from '../actor/remembering.ts';
import type { Services } from '../actor/services.ts';
import { reasonOf, signatureOf } from './call-options.ts';

const longestPage = 1_000;
/** A record has its whole exchange, so a page of large ones ends early. */
const mostCharactersPerPage = 20_000_000;

/** It reads on from `after` until the page is full, so a search that finds little reads them all. */
export async function listDecisions(
  { store, access }: Services,
  filter: DecisionFilter,
  reader?: Party,
): Promise<DecisionPage> {
  checkKeys(filter, ['search', 'scope', 'all', 'limit', 'after'], 'decisions');
  const { limit = 50, after } = filter;
  if (!Number.isInteger(limit) || limit < 1 || limit > longestPage)
    refuse('limit', `a whole number from 1 to ${longestPage}`, limit);
  if (after !== undefined && (await find(store.decisions, after)) === undefined)
    refuse('after', 'the "next" of an earlier page', after);
  const fits = testOf(filter);
  const decisions: RememberedDecision[] = [];
  let characters = 0;
  for await (const stored of decisionsIn(store.decisions, 'latest', after && foldName(after))) {
    const decision = viewDecision(stored);
    if (!fits(decision) || (await access.objectionAbout(decision, reader, 'read'))) continue;
    if (decisions.length === limit || characters > mostCharactersPerPage)
      return { decisions, next: decisions.at(-1)!.id };
    decisions.push(decision);
    characters += stored.body.length;
  }
  return { decisions };
}

function testOf({ search = '', scope, all = false }: DecisionFilter): (each: RememberedDecision) => boolean {
  if (typeof search !== 'string') refuse('search', 'text', search);
  if (scope !== undefined && typeof scope !== 'string') refuse('scope', 'text', scope);
  if (typeof all !== 'boolean') refuse('all', 'true or false', all);
  const isFound = searchFor(search);
  return (each) => {
    if (!all && each.status !== 'standing') return false;
    if (scope !== undefined && foldName(each.scope) !== foldName(scope)) return false;
    const { id, run, questionId, question, answer, answeredBy, withdrawn: { by, reason } = {} } = each;
    return isFound([id, run, each.scope, questionId, question, answer, answeredBy.id, by?.id, reason]);
  };
}

function refuse(name: string, expected: string, found: unknown): never {
  refuseOption('decisions', `${name} to be ${expected}`, found);
}

async function find(store: DecisionStore, id: unknown): Promise<RememberedDecision | undefined> {
  const folded = typeof id === 'string' ? foldName(id) : '';
  const stored = /^[\da-f]+$/.test(folded) ? await store.get(folded) : undefined;
  return stored && viewDecision(stored);
}

async function getDecision({ store }: Services, id: string): Promise<RememberedDecision> {
  const found = await find(store.decisions, id);
  if (found) return found;
  throw new ParleyError(
    'UNKNOWN_DECISION',
    `expected the id of a remembered decision, but found ${show(id)}.`,
  );
}

/** Repeating it changes nothing: the first withdrawal stands. */
export async function withdrawDecision(
  services: Services,
  given: string,
  options: { readonly by?: Party; readonly reason?: string },
): Promise<RememberedDecision> {
  const { by } = signatureOf(options, ['by', 'reason'], 'withdrawDecision');
  const decision = await getDecision(services, given);
  // The result shows the decision.
  for (const action of ['withdrawDecision', 'read'] as const) {
    const objection = await services.access.objectionAbout(decision, options.by, action);
    if (objection) throw objection;
  }
  const { id, status, answeredBy } = decision;
  // Otherwise an agent could clear away a refusal, ask again, and have its default applied.
  if (by?.kind === 'agent' && !isSameParty(answeredBy, by)) {
    const message = `decision ${id}: expected a person to withdraw what ${describeParty(answeredBy)} decided, but found ${describeParty(by)}.`;
    throw new ParleyError('FORBIDDEN', message);
  }
  if (status === 'replaced') {
    const message = `decision ${id}: expected it to stand, but ${describeParty(answeredBy)} has answered again since. Withdraw the later decision.`;
    throw new ParleyError('TOO_LATE', message);
  }
  const at = isoTime(services.settings.clock.now());
  await services.store.decisions.withdraw(id, JSON.stringify({ at, by, ...reasonOf(options) }));
  return getDecision(services, id);
}

/** It can be repeated. What either side has withdrawn stays withdrawn. */
export async function copyDecisions(from: DecisionStore, to: DecisionStore): Promise<void> {
  for await (const decision of decisionsIn(from, 'oldest')) await to.add(decision);
}
