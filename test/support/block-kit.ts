// Block Kit's limits, as Slack's reference and the comments of @slack/types give them.

/** A block, an element, an option or a text. */
export interface Piece {
  type?: string;
  text?: string | Piece;
  value?: string;
  block_id?: string;
  action_id?: string;
  optional?: boolean;
  label?: Piece;
  hint?: Piece;
  element?: Piece;
  elements?: Piece[];
  options?: Piece[];
  confirm?: Piece;
  initial_value?: string;
  initial_date?: string;
  initial_option?: Piece;
  initial_options?: Piece[];
}

export function piecesIn(value: unknown): Piece[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(piecesIn)];
}

export const textOf = (value: unknown): string =>
  piecesIn(value)
    .map(({ text }) => (typeof text === 'string' ? text : ''))
    .join('');

/** What Slack would refuse these blocks for. */
export function blockProblems(blocks: Piece[], most: number): string[] {
  const problems: string[] = [];
  const within = (what: string, sized: { length: number } | undefined, limit: number) => {
    if (sized && (sized.length < 1 || sized.length > limit)) problems.push(`${what}: ${sized.length}`);
  };
  const distinct = (what: string, ids: (string | undefined)[]) => {
    const given = ids.filter(Boolean);
    if (new Set(given).size < given.length) problems.push(`${what} is repeated`);
  };
  within('blocks', blocks, most);
  distinct(
    'block_id',
    blocks.map((block) => block.block_id),
  );
  for (const piece of piecesIn(blocks)) {
    const { type, text, elements, options } = piece;
    within('block_id', piece.block_id, 255);
    within('action_id', piece.action_id, 255);
    within('value', piece.value, 2000);
    within('options', options, 100);
    within('initial_value', piece.initial_value, 3000);
    within('initial_options', piece.initial_options, 100);
    within('label', piece.label && textOf(piece.label), 2000);
    within('hint', piece.hint && textOf(piece.hint), 2000);
    within('confirm', piece.confirm?.text && textOf(piece.confirm.text), 300);
    if (typeof text === 'string') within('text', text, type === 'text' ? Infinity : 3000);
    if (typeof text === 'string' && /\p{Cs}/u.test(text)) problems.push('half a character');
    if (type === 'button') within('button', textOf(text), 75);
    if (type === 'actions') within('actions', elements, 25);
    if (type === 'actions')
      distinct(
        'action_id',
        elements!.map((element) => element.action_id),
      );
    if (type === 'context') within('context', elements, 10);
    for (const option of options ?? []) within('option', textOf(option), 75);
    for (const option of options ?? []) within('option value', option.value, 150);
  }
  return problems;
}
