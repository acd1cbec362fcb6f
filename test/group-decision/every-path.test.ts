import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { explore } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { askedIn, group, person, ship, votersIn } from './group.ts';

test('the examples are explored to the bottom, through every step, with no findings', async () => {
  const { isComplete, findings, coverage } = await explore(group);
  expect({ isComplete, findings }).toEqual({ isComplete: true, findings: [] });
  expect(coverage.processes.find(({ process }) => process === group)).toMatchObject({
    steps: { missed: [] },
  });
});

const diagram = readFileSync(join(import.meta.dirname, '../../processes/group-decision.bpmn'), 'utf8');
const two = { ...ship, options: ship.options.slice(1), askedOf: ship.askedOf.slice(0, 2) };

test.for([
  ['GW_IsVote', 'yes', {}, 'silence, a decline and a default are no votes'],
  ['GW_IsVeto', 'no', { veto: ['stop'] }, 'a veto decides'],
  ['GW_MayVeto', 'no', { veto: ['stop'] }, 'nothing is agreed before it is certain'],
  ['GW_InVain', 'no', { needs: 2 }, 'no member is asked once the outcome is certain'],
  ['GW_InVain', 'yes', { needs: 2, escalateTo: [person('dee')] }, 'it is escalated only when'],
  ['GW_NextInLine', 'no', { escalateTo: [person('dee')] }, 'it is left open only when'],
] as const)('exploring finds out a %s that always says %s', async ([gateway, choice, input, broken]) => {
  const judges = { [group]: { [gateway]: { judge: () => choice, pure: true } } };
  const { findings } = await explore(group, { input: { ...two, ...input }, judges, maxStates: 150 });
  expect(findings.map(({ message }) => message).join()).toContain(broken);
});

test('a redrawn diagram cannot record an agreement that lacks votes', async () => {
  const redrawn = diagram.replace('sourceRef="On_OutOfReach" targetRef="GW_NextInLine"', (flow) =>
    flow.replace('GW_NextInLine', 'End_Agreed'),
  );
  const parley = await parleyWith({ diagrams: [scratch({ 'group.bpmn': redrawn })] });
  const { id } = await parley.start(group, { input: { ...two, needs: 2 } });
  expect((await parley.answer(id, null, { by: person('ana') })).error?.message).toContain(
    'expected 2 votes that agree, but found 0',
  );
});

const answers = ['ship', 'hold', 'stop'];
type Cast = readonly (readonly [voter: string, answer: string | null])[];

/** The result if nobody else were asked: a veto, or else the first answer to have enough votes. */
function resultOf(cast: Cast, needs: number, veto: readonly string[]): string | undefined {
  const given = cast.flatMap(([, answer]) => answer ?? []);
  const hasEnough = (answer: string, at: number) =>
    given.slice(0, at + 1).filter((each) => each === answer).length >= needs;
  return given.find((answer) => veto.includes(answer)) ?? given.find(hasEnough);
}

/** Every result that the rest of the members could still bring about, found by trying all that they could say. */
function possibleResults(cast: Cast, rest: number, needs: number, veto: readonly string[]): Set<unknown> {
  if (rest === 0) return new Set([resultOf(cast, needs, veto)]);
  return new Set(
    [...answers, null].flatMap((answer) => [
      ...possibleResults([...cast, ['', answer]], rest - 1, needs, veto),
    ]),
  );
}

test('random groups end when an independent tally says, and as it says', async () => {
  const parley = await parleyWith();
  let seed = 17;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const ends = new Set<unknown>();
  for (let round = 0; round < 150; round++) {
    const rest = ['ana', 'ben', 'cy', 'dee', 'eve'].slice(0, 1 + below(5));
    const [needs, veto, hasLead] = [1 + below(rest.length), below(3) === 0 ? ['stop'] : [], below(3) === 0];
    const escalateTo = hasLead ? [person('lead')] : [];
    const input = { ...ship, askedOf: rest.map(person), needs, veto, escalateTo };
    let run = await parley.start(group, { input });
    const cast: Cast[number][] = [];
    const give = async (voter: string) => {
      const answer = [...answers, 'ship', null, null][below(6)] ?? null;
      const reply = answer ?? (below(2) === 0 ? null : { declined: true as const });
      run = await parley.answer(run.id, reply, { by: person(voter) });
      cast.push([voter, answer]);
      return answer ?? undefined;
    };
    const story = () => JSON.stringify({ round, needs, veto, cast });
    while (possibleResults(cast, rest.length, needs, veto).size > 1) {
      expect(askedIn(run), story()).toEqual(rest);
      await give(rest.splice(below(rest.length), 1)[0]!);
    }
    let result = resultOf(cast, needs, veto);
    if (result === undefined && hasLead) {
      expect(askedIn(run), story()).toEqual(['lead']);
      result = await give('lead');
    }
    expect([run.status, (run.output as { answer?: string })?.answer], story()).toEqual(['ended', result]);
    expect(votersIn(run), story()).toEqual(cast.flatMap(([voter, answer]) => (answer ? voter : [])));
    ends.add(run.end);
  }
  expect(ends.size).toBe(4);
});
