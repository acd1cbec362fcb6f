import { ParleyError, type ErrorCode } from './errors.ts';
import { isObject, nestedIn, type Json, type JsonObject } from './json.ts';
import { maxIdLength } from './limits.ts';
import { show, showText } from './wording.ts';

export type Party = { readonly kind: 'person' | 'agent'; readonly id?: string };

export const partyKinds: readonly Party['kind'][] = ['person', 'agent'];

export function acceptParty(party: unknown, place: string, code: ErrorCode): Party {
  const { kind, id, ...others } = isObject(party) ? party : {};
  const isNamed = id === undefined || (typeof id === 'string' && id.length <= maxIdLength);
  if ((kind === 'person' || kind === 'agent') && isNamed && Object.keys(others).length === 0) {
    return id === undefined ? { kind } : { kind, id: id as string };
  }
  throw new ParleyError(
    code,
    `${place}: expected { kind: "person" or "agent", id? }, but found ${show(party)}.`,
  );
}

export function describeParty(party: Party | undefined): string {
  if (party?.id !== undefined) return `the ${party.kind} ${showText(party.id)}`;
  return party === undefined ? 'somebody' : party.kind === 'agent' ? 'an agent' : 'a person';
}

/** Two parties are known to differ only by their kind, or when both have an id. */
export function mayBe(one: Party, other: Party): boolean {
  return one.kind === other.kind && (one.id === undefined || other.id === undefined || one.id === other.id);
}

/** Only ASCII letters are folded: Unicode's lower case would make the Kelvin sign somebody else's "k". */
export function foldAccount(account: string): string {
  return account.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

const remoteMark = Symbol('remote');

/**
 * How a channel passes on a caller who has no access of their own to this machine's files. A symbol cannot be
 * sent, and is not stored with the party.
 */
export function asRemote<Caller extends Party>(party: Caller): Caller {
  return { ...party, [remoteMark]: true };
}

export function isRemote(party: Party): boolean {
  return remoteMark in party;
}

const rolesMark = Symbol('roles');

/** How a channel passes on roles that its caller's credential carries. They count beside those of the option `roles`. */
export function withRoles<Caller extends Party>(party: Caller, roles: readonly string[] | undefined): Caller {
  return roles === undefined ? party : { ...party, [rolesMark]: roles };
}

export function rolesCarriedBy(
  party: Party & { [rolesMark]?: readonly string[] },
): readonly string[] | undefined {
  return party[rolesMark];
}

/** Every object in a value, at any depth, whose `field` names a person. */
export function claimsIn(value: unknown, field: string): { record: JsonObject; person: Json | undefined }[] {
  return nestedIn(value)
    .filter(isObject)
    .flatMap((record) => {
      const answerer = record[field];
      return isObject(answerer) && answerer.kind === 'person' ? { record, person: answerer.id } : [];
    });
}
