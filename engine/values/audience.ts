// Whom a request is open to. A request has keys, and so has a party; it is open to a party that shares one.
// The stores index runs by the same keys, so a listing and an answer cannot disagree.

import { describeParty, partyKinds, type Party } from './party.ts';
import { foldName, listOf } from './wording.ts';

/** Whom the diagram gives a step to. A name is a person's id, or `agent:ID`. */
export type Assignment = {
  readonly assignee?: string;
  /** These count only where there is no assignee. */
  readonly candidateUsers?: readonly string[];
  readonly candidateGroups?: readonly string[];
  /** The kinds of party that may do the step. */
  readonly fulfilment?: readonly Party['kind'][];
};

export type Addressed = Assignment & {
  readonly askedOf?: Party;
  readonly lane?: string;
  readonly role?: string;
};

/** A party, with what is known of its roles. */
export type Member = Party & {
  /** Absent if nothing says who holds which, and then no candidate group keeps it out. */
  readonly roles?: readonly string[];
  /** The option `roles` is given, so lanes keep it out too, and it has to have an id to be anybody. */
  readonly isLimited?: true;
};

/** A lane "Release Manager" and a role "release-manager" are one name. */
export const foldRole = (name: string): string => foldName(name).replace(/[\s_-]/g, '');

/** Reads `person`, `agent`, `person:ID` or `agent:ID`. */
export function readParty(text: string): Party | undefined {
  const [, written, id] = /^(person|agent)(?::(.+))?$/is.exec(text) ?? [];
  const kind = written?.toLowerCase() as Party['kind'] | undefined;
  return kind && (id === undefined ? { kind } : { kind, id });
}

/** As `readParty` reads it. */
export const writtenParty = (party: Party): string =>
  party.id === undefined ? party.kind : keyOfParty(party);

/** Where somebody in particular is meant, a name without a kind is a person's id. */
export function partyNamed(name: string): Party & { readonly id: string } {
  const { kind, id } = readParty(name) ?? {};
  return kind && id !== undefined ? { kind, id } : { kind: 'person', id: name };
}

export const keyOfParty = ({ kind, id }: Party): string => `${kind}:${id}`;

const keyOfRole = (kind: string, role: string): string => `${kind}@${foldRole(role)}`;

/** Whether a key stands for somebody in particular, or for the holders of a particular role. */
export const isParticular = (key: string): boolean => /[:@]/.test(key);

/** The first that applies: the party asked by name, the assignee, the candidates, the lane, anybody. */
export function audienceOf(request: Addressed): string[] {
  const { askedOf, assignee, candidateUsers, candidateGroups } = request;
  if (askedOf?.id !== undefined) return [keyOfParty(askedOf), `${askedOf.kind} asked`];
  const allowed = kindsAllowed(request);
  const named = (names: readonly string[] = []): string[] =>
    names
      .map(partyNamed)
      .filter(({ kind }) => allowed.includes(kind))
      .map(keyOfParty);
  const holding = (roles: readonly string[], as: 'group' | 'lane'): string[] =>
    roles.length === 0
      ? []
      : allowed.flatMap((kind) => [`${kind} ${as}`, ...roles.map((role) => keyOfRole(kind, role))]);
  if (assignee !== undefined) return named([assignee]);
  if (candidateUsers ?? candidateGroups)
    return [...named(candidateUsers), ...holding(candidateGroups ?? [], 'group')];
  const lanes = lanesOf(request);
  return lanes.length > 0 ? holding(lanes, 'lane') : [...allowed];
}

function kindsAllowed({ askedOf, fulfilment }: Addressed): readonly Party['kind'][] {
  return askedOf ? [askedOf.kind] : (fulfilment ?? partyKinds);
}

/** A question that says whom it asks is drawn in the lane of whoever asks it. */
function lanesOf({ askedOf, lane, role }: Addressed): string[] {
  return askedOf ? [] : [lane ?? [], role ?? []].flat();
}

export function keysOf(member: Member): string[] {
  const { kind, id, roles, isLimited } = member;
  return [
    kind,
    ...(id === undefined ? [] : [keyOfParty(member)]),
    ...(roles?.map((role) => keyOfRole(kind, role)) ?? [`${kind} group`]),
    ...(isLimited ? [] : [`${kind} lane`]),
    ...(isLimited || id !== undefined ? [] : [`${kind} asked`]),
  ];
}

export function mayAnswer(request: Addressed, member: Member): boolean {
  const keys = keysOf(member);
  return audienceOf(request).some((key) => keys.includes(key));
}

export const holdsRole = ({ roles = [] }: Member, role: string): boolean =>
  roles.some((each) => foldRole(each) === foldRole(role));

/** Whether roles keep nothing from it but other people's requests. */
export const isUnlimited = (member: Member): boolean => !member.isLimited || holdsRole(member, 'admin');

/** A request would otherwise wait for as long as its holder is away. No agent chooses who answers for a person. */
export const mayPassOn = (request: Addressed, member: Member): boolean =>
  mayAnswer(request, member) ||
  (member.kind === 'person' && member.isLimited === true && holdsRole(member, 'admin'));

/** The one party that a request names, if it does. */
export function addresseeOf({ askedOf, assignee }: Addressed): Party | undefined {
  return askedOf?.id === undefined && assignee !== undefined ? partyNamed(assignee) : askedOf;
}

/** Completes "it is for …". */
export function describeAudience(request: Addressed): string {
  const { askedOf, assignee, candidateUsers = [], candidateGroups } = request;
  if (askedOf?.id !== undefined) return describeParty(askedOf);
  const [only, other] = kindsAllowed(request);
  const anybody = describeParty(only && !other ? { kind: only } : undefined);
  if (assignee !== undefined) return describeParty(partyNamed(assignee));
  const roles = candidateGroups ?? (request.candidateUsers ? [] : lanesOf(request).slice(0, 1));
  const users = candidateUsers.map((name) => describeParty(partyNamed(name)));
  const holders = roles.length === 0 ? [] : [`${anybody} with the role ${listOf(roles)}`];
  return [...users, ...holders].join(' or ') || (audienceOf(request).length > 0 ? anybody : 'nobody');
}
