// Runs before each slow test file. A hook in browser.ts would serve only the first file that imports it.
import { afterAll } from 'vitest';
import { closeBrowser } from './browser.ts';

afterAll(closeBrowser);
