import { teamSuite } from '../group-decision/team-suite.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

teamSuite(() => server().newStore().store);
