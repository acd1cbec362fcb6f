import { MemoryStore } from '../../engine/store/memory/memory-store.ts';
import { storeContract } from './contract.ts';

storeContract({ shared: false, create: async () => async () => new MemoryStore(1_000) });
