import { defaultLimits } from '../../engine/values/limits.ts';
import { openStore } from '../../engine/store/open-store.ts';
import { storeContract } from '../store/contract.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

storeContract({
  shared: true,
  async create() {
    const { store } = server().newStore();
    return () => openStore(store, defaultLimits);
  },
});
