export const draft2020 = 'https://json-schema.org/draft/2020-12/schema';

export const commonStandIn = {
  $schema: draft2020,
  title: 'STAND-IN for common.schema.json',
  description:
    "Not the atlas's own file, which is not published. It checks types alone. Name the real file in the input's `common`.",
  $defs: {
    id: { type: 'string' },
    status: { type: 'string' },
    entry_ref: { type: 'string' },
    eras: { type: 'array', items: { type: 'string' } },
    tier: { type: ['string', 'number'] },
    source: { type: ['string', 'object'] },
  },
} as const;
