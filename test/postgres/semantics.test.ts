import { dataSuite } from '../data/suite.ts';
import { semanticsSuite } from '../semantics/suite.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

semanticsSuite(() => ({ store: server().newStore().store }), { reopen: true });
dataSuite(() => ({ store: server().newStore().store }), { reopen: true });
