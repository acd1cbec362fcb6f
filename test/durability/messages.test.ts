import { join } from 'node:path';
import { processSuite } from '../messages/process-suite.ts';
import { scratch } from '../support/scratch.ts';

processSuite(() => join(scratch(), 'runs.db'));
