import { randomUUID } from 'node:crypto';
import type { DecisionFilter } from '../../api/decisions.ts';
import { decisionLines } from '../../present/decision-lines.ts';
import { paging, text } from './openapi-schemas.ts';
import { route, type Route } from './route.ts';
import { streamed } from './streamed.ts';

const filter = {
  search: text(
    'Words that all have to be in the question, its id, the scope, the answer, a name or a reason.',
  ),
  scope: text('Only those of this scope.'),
  all: { type: 'boolean', description: 'Also those that were replaced or withdrawn.' },
};

const jsonLines = 'application/jsonl';

export const decisionRoutes: readonly Route[] = [
  route<DecisionFilter>({
    id: 'listDecisions',
    method: 'get',
    path: '/api/decisions',
    summary: 'Remembered decisions, latest first',
    fields: {
      ...filter,
      ...paging('Decisions'),
    },
    result: 'DecisionPage',
    handle: ({ parley, sent }) => parley.decisions(sent),
  }),
  route<DecisionFilter>({
    id: 'exportDecisions',
    method: 'get',
    path: '/api/decisions/export',
    summary: 'Every remembered decision that fits, one on each line',
    fields: filter,
    result: 'Decision',
    mediaType: jsonLines,
    handle: ({ parley, sent }) =>
      streamed(
        decisionLines((page) => parley.decisions({ ...sent, ...page })),
        jsonLines,
        `W/"${randomUUID()}"`,
      ),
  }),
  route<{ id: string; reason?: string }>({
    id: 'withdrawDecision',
    method: 'post',
    path: '/api/decisions/withdraw',
    summary: 'Withdraw a remembered decision, so that its question is asked again',
    fields: { id: text("The decision's id."), reason: text('Why. It is kept with the decision.') },
    required: ['id'],
    result: 'Decision',
    handle: ({ parley, by, sent: { id, reason } }) => parley.withdrawDecision(id, { by, reason }),
  }),
];
