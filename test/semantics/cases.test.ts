import { join } from 'node:path';
import { describe } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { semanticsSuite } from './suite.ts';

describe('in memory', () => semanticsSuite(() => ({})));

describe('with remembered moves off', () => semanticsSuite(() => ({ rememberMoves: false })));

describe('on SQLite, reopened between steps', () =>
  semanticsSuite(() => ({ store: join(scratch(), 'runs.db') }), { reopen: true }));
