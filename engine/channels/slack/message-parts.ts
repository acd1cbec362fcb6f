// A post as Slack messages: one, unless it is too large. Then it goes on in the thread, and ends in its buttons.

import type * as types from '@slack/web-api';
import { somethingElse, taskOffer, type OfferedPick } from '../../present/offer.ts';
import { deadlineText, headingOf } from '../../present/posting/post-text.ts';
import type { Message } from '../../present/posting/service.ts';
import { requestText } from '../../present/request-text.ts';
import { referenceText } from './reference.ts';
import { fallbackText, literal, paragraph, piecesOf, plain, shortened } from './text.ts';

type Block = types.KnownBlock;

export interface Part {
  readonly text: string;
  readonly blocks: readonly Block[];
  /** Whether it has to be changed when the question closes. */
  readonly changes: boolean;
}

/**
 * Slack takes 50 blocks. It also refuses a message from about 13,000 characters, which it does not document.
 * Both leave room for the heading and the outcome, so a question is parted at the same places when it has closed.
 */
const room = { blocks: 45, bytes: 9_500, outcome: 600 };
const mostParts = 20;
/** Slack takes 75 characters on a button, and shows about this many. */
const longestShownLabel = 30;

export function partsOf(message: Message): Part[] {
  const { kind, thread, mark, request, outcome, text = '' } = message;
  const account = message.account?.toUpperCase();
  const mention = account === undefined ? [] : [{ type: 'user', user_id: account } as const, literal(' ')];
  const notice = (words: string): string => `${account ? `<@${account}> ` : ''}${fallbackText(words)}`;
  const head = (part: number, ...elements: types.RichTextElement[]): Block => ({
    ...paragraph(...elements),
    block_id: referenceText({ thread, mark, what: String(part) }),
  });
  if (kind !== 'question')
    return [
      { text: notice(text), blocks: [head(0, ...mention, literal(shortened(text, 2_000)))], changes: false },
    ];

  const { title, audience } = requestText(request);
  const what = headingOf(request);
  const heading = shortened(account || !audience ? what : `${what} for ${audience}`, 150);
  const groups = packed([...bodyOf(message), ...controlsOf(message)]);
  return groups.map((group, index) => {
    const count = groups.length > 1 ? ` (part ${index + 1} of ${groups.length}, in one thread)` : '';
    const state = outcome === undefined ? '' : ' (closed)';
    const blocks = outcome === undefined ? group : group.filter((block) => !isControl(block));
    const label = literal(`${heading}${count}${state}`, true);
    if (index > 0)
      return {
        text: fallbackText(label.text),
        blocks: [head(index, label), ...blocks],
        changes: group.some(isControl),
      };
    const result = outcome === undefined ? [] : [literal(`\n${shortened(outcome, room.outcome)}`)];
    return {
      text: notice(outcome ?? title),
      blocks: [head(0, ...mention, label, ...result), ...blocks],
      changes: true,
    };
  });
}

const isControl = ({ type }: Block): boolean => type !== 'rich_text';

/** The discussion's prompt says it all. A handler's own may leave its options to the channel. */
function bodyOf({ request }: Message): Block[] {
  const picks = request.card ? [] : taskOffer(request).picks;
  const options = picks.map(({ label, details }) =>
    [`• ${label}`, ...details.map(({ text }) => text)].join('\n   '),
  );
  const body = [...requestText(request).lines, options.join('\n')].filter(Boolean).join('\n\n');
  // In JSON a character takes at most six bytes, so every piece fits in a message.
  return piecesOf(body, 1_500).map((piece) => paragraph(literal(piece)));
}

function controlsOf({ thread, question: mark, request }: Message): Block[] {
  const offer = taskOffer(request);
  const { picks } = offer;
  const button = (what: string, label: string): types.Button => ({
    type: 'button',
    action_id: what,
    text: plain(label, 75),
    value: referenceText({ thread, mark, what }),
  });
  const pickButton = (pick: OfferedPick, index: number): types.Button => ({
    ...button(String(index), pick.label),
    ...(pick.isRecommended && { style: 'primary' }),
    ...(pick.isHardToUndo && { confirm: confirmation('This is hard to undo', pick.label, 'Choose it') }),
  });
  const blocks: Block[] = [];
  const labels = picks.map(({ label }) => label);
  if (labels.every((label) => label.length <= longestShownLabel) && new Set(labels).size === labels.length) {
    const buttons = picks.map(pickButton);
    while (buttons.length > 0) blocks.push({ type: 'actions', elements: buttons.splice(0, 10) });
  } else {
    for (const [index, pick] of picks.entries()) {
      const label = pick.label === pick.id ? pick.id : `${pick.label} (${pick.id})`;
      blocks.push({ type: 'section', text: plain(label, 1_000), accessory: pickButton(pick, index) });
    }
  }
  const others: types.Button[] = [];
  if (offer.kind === 'output' || offer.form !== undefined) others.push(button('form', 'Fill in the form'));
  if (offer.kind === 'reply') {
    if (offer.ownWords !== 'none')
      others.push(button('words', picks.length > 0 ? somethingElse : 'Write an answer'));
    const confirm = confirmation('Decline to answer?', 'The question closes without your answer.', 'Decline');
    others.push({ ...button('decline', 'Decline'), confirm });
  }
  const how = `${offer.kind === 'reply' ? 'Use a button, or reply in this thread.' : 'Use a button.'}${deadlineText(request)}`;
  return [...blocks, { type: 'actions', elements: others }, { type: 'context', elements: [plain(how, 300)] }];
}

function confirmation(title: string, text: string, verb: string): types.ConfirmationDialog {
  return {
    title: plain(title, 100),
    text: plain(text, 300),
    confirm: plain(verb, 30),
    deny: plain('Back', 30),
  };
}

/** Beyond `mostParts` it loses its middle, since a question ends in what it asks and in its buttons. */
function packed(blocks: readonly Block[]): Block[][] {
  const groups: Block[][] = [];
  let bytes = Infinity;
  for (const block of blocks) {
    const size = Buffer.byteLength(JSON.stringify(block));
    if (bytes + size > room.bytes || groups.at(-1)!.length === room.blocks) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)!.push(block);
    bytes += size;
  }
  const excess = groups.length - mostParts + 1;
  const gap = `${excess} messages are left out here, as this is too long for Slack. Parley's inbox has all of it.`;
  if (excess > 1) groups.splice(mostParts / 2, excess, [paragraph(literal(gap, true))]);
  return groups;
}
