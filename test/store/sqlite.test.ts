import { join } from 'node:path';
import { openSqliteStore } from '../../engine/store/sqlite/sqlite-store.ts';
import { scratch } from '../support/scratch.ts';
import { storeContract } from './contract.ts';

storeContract({
  shared: true,
  async create() {
    const file = join(scratch(), 'runs.db');
    return () => openSqliteStore(file);
  },
});
