import { describe } from 'vitest';
import { processSuite } from '../messages/process-suite.ts';
import { publishSuite } from '../messages/publish-suite.ts';
import { scheduleSuite } from '../messages/schedule-suite.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const newStore = () => server().newStore().store;

publishSuite(newStore);
describe('schedules', () => scheduleSuite(newStore));
describe('real processes', () => processSuite(newStore));
