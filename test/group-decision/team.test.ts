import { join } from 'node:path';
import { describe } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { teamSuite } from './team-suite.ts';

describe('in memory', () => teamSuite(() => undefined));
describe('in SQLite', () => teamSuite(() => join(scratch(), 'runs.db')));
