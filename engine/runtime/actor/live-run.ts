import {
  isConsequence,
  isForPeople,
  type Consequence,
  type Entry,
  type Migrated,
  type Move,
} from '../../api/entry.ts';
import type { Run } from '../../api/run.ts';
import { firstFormat, journalFormat } from '../../journal/formats.ts';
import { historyOf, lastMigration, migratedHeader } from '../../journal/migrations.ts';
import type { Observer } from '../../machine/execution-context.ts';
import { Machine } from '../../machine/interpreter/machine.ts';
import { freezeState, thawState } from '../../machine/snapshot.ts';
import { emptyState, type Request, type State } from '../../machine/state.ts';
import type { DecisionRow } from '../../store/contract/decisions.ts';
import type { Commit, RunRow, Snapshot } from '../../store/contract/journals.ts';
import type { MessageChange } from '../../store/contract/messages.ts';
import type { ValueChange } from '../../store/contract/values.ts';
import type { Member } from '../../values/audience.ts';
import { charactersIn } from '../../values/data-size.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { editOf, type Renames } from '../deployment/locate.ts';
import { markingReassigned } from './assignment.ts';
import { demandOf } from './demand.ts';
import { BrokenMove, engineFault } from './incident.ts';
import { originAfter, withAuthorOf, type Origin } from './origin.ts';
import { addParts, onceOpenKeyOf } from './parties.ts';
import { decisionMadeBy } from './remembering.ts';
import { RequestGroups } from './request-groups.ts';
import { rowOf, viewRun } from './run-view.ts';
import { longestSnapshot, SnapshotSpacing } from './snapshot-spacing.ts';
import { subscribedIn, subscriptionChanges } from './subscriptions.ts';

const charactersPerStep = 1_000;

type SnapshotHead = Deployment['pinned'] & {
  readonly noticeSeq: number;
  readonly origin?: Origin;
  readonly parts?: readonly string[];
};

/** A run in memory: its state, and the entries that the store does not have yet. */
export class LiveRun {
  readonly deployment: Deployment;
  readonly machine: Machine;
  readonly groups = new RequestGroups(this);
  /** Of the last entry, saved or not. */
  seq = 0;
  unsaved: Entry[] = [];
  /** Roughly, in the moves that this copy has applied. */
  characters = 0;
  /** Requests opened, or given back, since the scheduler last looked. */
  fresh: Request[] = [];
  /** What the machine threw at these requests' results on another copy. Here they become incidents instead. */
  broken: ReadonlyMap<string, unknown> | undefined;
  origin: Origin = {};
  /** The published messages that the unsaved entries deliver. */
  taken: (MessageChange & { readonly topic: string })[] | undefined;
  /** What the unsaved entries leave to be remembered. */
  decisions: DecisionRow[] | undefined;
  /** For a new run that a schedule starts. */
  mark: ValueChange | undefined;
  /** The topics on which a kept message may be waiting for this run, since its last commit. */
  topicsToCheck: ReadonlySet<string> | undefined;
  /** The ids of what was subscribed before the unsaved entries. Unknown if they did not begin with a move, as in a migration. */
  #subscribed: Set<string> | undefined;
  /** The entries that it caught up with lack some consequences of their last move. A store never gives such. */
  isCutShort = false;
  #noticeSeq = 0;
  /** The keys of those who have a part in it: see parties.ts. */
  #parts = new Set<string>();
  readonly #spacing = new SnapshotSpacing();
  #row: RunRow | undefined;

  constructor(deployment: Deployment, state: State, observer?: Observer) {
    this.deployment = deployment;
    this.machine = new Machine(deployment, state, observer);
  }

  /** From the beginning of a journal, as far as its last migration at least. That is not one by position. */
  static replay(deployment: Deployment, entries: readonly Entry[], observer?: Observer): LiveRun {
    const header = headerOf(entries);
    const run = new LiveRun(deployment, emptyState(header.run, header.key, Date.parse(header.at)), observer);
    const migration = lastMigration(entries);
    if (migration) run.#resume(entries.slice(0, migration.seq), migration);
    run.catchUp(migration ? entries.slice(migration.seq) : entries);
    return run;
  }

  /**
   * The same run on edited diagrams, with every token where it stands. The consequences of that are unsaved, and
   * follow the `migrated` entry. This copy is of no further use.
   */
  repositioned(deployment: Deployment, renames: Renames, now: number, observer?: Observer): LiveRun {
    const run = new LiveRun(deployment, this.state, observer);
    run.#noticeSeq = this.#noticeSeq;
    run.#parts = this.#parts;
    run.origin = this.origin;
    run.seq = this.seq + 1;
    const consequences = run.machine.reposition(editOf(this.deployment, deployment, renames), now);
    run.unsaved = consequences.map((consequence) => entryOf(consequence, ++run.seq, isoTime(now)));
    return run;
  }

  /** After `repositioned`: checks its consequences against the stored entries after the migration, and applies the rest. */
  carryOn(entries: readonly Entry[]): void {
    const expected = this.unsaved.splice(0) as Consequence[];
    this.seq -= expected.length;
    this.catchUp(entries, expected);
  }

  /** Rebuilds the state as of a migration, which is the last of `entries`. */
  #resume(entries: readonly Entry[], { formerIds }: Migrated): void {
    this.catchUp(historyOf(entries));
    this.seq = entries.length;
    this.origin = { ...entries.reduce(originAfter, {}), authors: this.origin.authors };
    this.#noticeSeq = entries.findLast(isForPeople)?.seq ?? 0;
    this.state.formerIds = new Map(Object.entries(formerIds));
    for (const [former, id] of this.state.formerIds) {
      const request = this.state.requests.get(id);
      if (request) request.firstId ??= former;
    }
  }

  /** A snapshot's first line says what the run is on, so that its journal need not be read. */
  static pinnedIn({ state }: Snapshot): SnapshotHead {
    const head = JSON.parse(state.slice(0, state.indexOf('\n'))) as SnapshotHead;
    return { ...head, format: head.format ?? firstFormat };
  }

  static thaw(deployment: Deployment, snapshot: Snapshot): LiveRun | undefined {
    const state = thawState(snapshot.state.slice(snapshot.state.indexOf('\n') + 1), deployment.modelIndex);
    if (state === undefined) return undefined;
    const run = new LiveRun(deployment, state);
    run.seq = snapshot.seq;
    const { noticeSeq, origin = {}, parts } = LiveRun.pinnedIn(snapshot);
    run.#noticeSeq = noticeSeq;
    run.#parts = new Set(parts);
    run.origin = origin;
    run.#spacing.taken(snapshot.seq, snapshot.state.length);
    return run;
  }

  get state(): State {
    return this.machine.state;
  }

  get row(): RunRow {
    return (this.#row ??= rowOf(this, this.#noticeSeq, this.#parts));
  }

  /** Whether something is open to one of these keys, or one of them has a part in the run: see parties.ts. */
  hasParty(keys: readonly string[]): boolean {
    const isAmong = (parties: ReadonlySet<string> | undefined): boolean =>
      keys.some((key) => parties?.has(key));
    return isAmong(this.#parts) || this.groups.summaries(demandOf).some(({ parties }) => isAmong(parties));
  }

  /** Whether a request in it has ever been open to anybody of the member's kind. */
  wasOpenTo(member: Member): boolean {
    return this.#parts.has(onceOpenKeyOf(member));
  }

  view(): Run {
    return viewRun(this, this.row.status, this.origin.subject);
  }

  append(move: Move, now: number): void {
    if (move.type !== 'resolved' || move.resolver === 'outside') return this.#append(move, now);
    const { request } = move;
    if (this.broken?.has(request))
      return this.#append(engineFault(this.state.requests.get(request)!, this.broken.get(request)), now);
    try {
      this.#append(move, now);
    } catch (thrown) {
      throw new BrokenMove(request, thrown);
    }
  }

  #append(move: Move, now: number): void {
    if (this.unsaved.length === 0) this.#subscribed ??= new Set(subscribedIn(this).map(({ id }) => id));
    const at = isoTime(now);
    const names = this.#namesChosen(move);
    const decision = move.type === 'resolved' && decisionMadeBy(this, move);
    if (decision) (this.decisions ??= []).push(decision);
    const consequences = this.#apply(move, now, ++this.seq);
    const entry = Object.assign({ seq: this.seq, at }, move);
    this.unsaved.push(names ? Object.assign(entry, { names }) : entry);
    for (const consequence of consequences) {
      this.unsaved.push(entryOf(consequence, ++this.seq, at));
      if (consequence.type !== 'opened') continue;
      const request = this.state.requests.get(consequence.request);
      if (request) this.fresh.push(request);
    }
  }

  /** The chosen flows' names come from the diagram, even in a replay, which so notices two that were swapped. */
  #namesChosen(move: Move): string[] | undefined {
    if (move.type !== 'resolved' || move.choice === undefined || move.resolver === 'engine') return undefined;
    const request = this.state.requests.get(move.request);
    if (request?.purpose !== 'choice') return undefined;
    const names = move.choice.map((id) => request.node.process.flows.get(id)?.name ?? '');
    return move.names || names.some((name) => name !== '') ? names : undefined;
  }

  /**
   * Appends what came of a user's function or mapping. A large result counts as several steps, or a loop that adds to a
   * list would fill the memory or the disk before it met the limit on steps.
   */
  appendOutcome(move: Move, now: number): void {
    if (move.type === 'resolved')
      this.machine.steps += Math.floor(charactersIn(move.output) / charactersPerStep);
    this.append(move, now);
  }

  /** Applies stored entries, and checks that the diagram leads to what they say it did. */
  catchUp(entries: readonly Entry[], expected: readonly Consequence[] = []): void {
    let next = 0;
    let [at, time] = ['', 0];
    for (const entry of entries) {
      // A run that was cancelled while it could not be read has no entries for what that withdrew.
      if (entry.type === 'finished' && entry.status === 'cancelled')
        next = Math.max(next, expected.length - 1);
      const consequence = expected[next++];
      if (entry.seq !== ++this.seq || entry.type === 'migrated')
        throw this.#diverged(entry, `entry ${this.seq}`);
      if (isConsequence(entry) || consequence !== undefined) {
        const requestOf = (each: object | undefined): unknown =>
          (each as { request?: string } | undefined)?.request;
        if (entry.type !== consequence?.type || requestOf(entry) !== requestOf(consequence))
          throw this.#diverged(entry, consequence);
        continue;
      }
      if (entry.at !== at) time = Date.parse((at = entry.at));
      expected = this.#apply(entry, time, entry.seq);
      next = 0;
    }
    if (this.#subscribed) subscriptionChanges(this, this.#subscribed, entries);
    this.isCutShort = next < expected.length;
  }

  #apply(move: Move, at: number, seq: number): readonly Consequence[] {
    this.#row = undefined;
    const characters = charactersIn(move);
    this.characters += characters;
    this.#spacing.count(characters);
    this.origin = withAuthorOf(originAfter(this.origin, move), move, this.state);
    if (isForPeople(move)) this.#noticeSeq = seq;
    const consequences =
      move.type === 'updated'
        ? markingReassigned(this, seq, () => this.machine.apply(move, at))
        : this.machine.apply(move, at);
    addParts(this.#parts, this, move, consequences);
    this.groups.note(move, consequences);
    return consequences;
  }

  #diverged(entry: Entry, expected: unknown): ParleyError {
    const message = `run ${this.state.id}: its journal does not fit its diagram: expected ${show(expected)}, but found ${show(entry)}.`;
    return new ParleyError('INVALID_JOURNAL', message, { run: this.state.id });
  }

  /** The unsaved entries as a commit. If the commit does not go through, this run is of no further use. */
  takeCommit(): Commit {
    const commit = this.#withMessages({ row: this.row, entries: this.unsaved, decisions: this.decisions });
    this.unsaved = [];
    this.decisions = undefined;
    const hasFinished = commit.entries.at(-1)!.type === 'finished';
    const snapshot = this.#spacing.isDue(this.seq, hasFinished) ? this.#snapshot() : undefined;
    return snapshot ? { ...commit, snapshot } : commit;
  }

  #withMessages(commit: Commit): Commit {
    const { taken, mark } = this;
    const subscriptions = subscriptionChanges(this, this.#subscribed, commit.entries);
    this.taken = this.mark = this.topicsToCheck = undefined;
    if ((subscriptions ?? taken ?? mark) === undefined) return commit;
    const topics = [...(subscriptions?.added ?? []), ...(taken ?? [])].map(({ topic }) => topic);
    if (topics.length > 0 && this.state.listening.size > 0) this.topicsToCheck = new Set(topics);
    return { ...commit, subscriptions, taken, mark };
  }

  /** None if the state is too large. A snapshot is only a cache, so that must not fail the commit. */
  #snapshot(): Snapshot | undefined {
    const head = JSON.stringify({
      ...this.deployment.pinned,
      noticeSeq: this.#noticeSeq,
      origin: this.origin,
      parts: [...this.#parts],
    });
    try {
      const state = `${head}\n${freezeState(this.state, this.deployment.modelIndex, longestSnapshot)}`;
      this.#spacing.taken(this.seq, state.length);
      return { seq: this.seq, state };
    } catch (thrown) {
      if (!(thrown instanceof RangeError)) throw thrown;
      this.#spacing.taken(this.seq, longestSnapshot);
      return undefined;
    }
  }
}

/** Nearly half of all entries have the first shape, which V8 builds much faster from a literal. */
function entryOf(consequence: Consequence, seq: number, at: string): Entry {
  if (consequence.type !== 'opened' || consequence.due !== undefined || consequence.isOnSidePath)
    return { seq, at, ...consequence };
  return { seq, at, type: 'opened', request: consequence.request, kind: consequence.kind };
}

/** With the diagrams and bindings that the run is on now. */
export function headerOf(entries: readonly Entry[]): Entry & { type: 'started' } {
  const [header] = entries;
  if (header?.type !== 'started') {
    throw new ParleyError(
      'INVALID_JOURNAL',
      `expected a journal to begin with "started", but found ${show(header)}.`,
    );
  }
  const current = migratedHeader(header, entries);
  if (current.format > journalFormat) {
    const message = `run ${header.run}: its journal has format ${current.format}, and this Parley reads up to ${journalFormat}. Upgrade Parley.`;
    throw new ParleyError('NEWER_FORMAT', message, { run: header.run });
  }
  return current;
}
