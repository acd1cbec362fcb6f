import { rememberSuite } from '../discussion/remember-suite.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

rememberSuite(() => server().newStore().store);
