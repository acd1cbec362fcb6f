import type { TestProject } from 'vitest/node';
import { postgresBin, startPostgres } from './postgres.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** The URL of the server that the slow tests share. */
    postgres: string;
  }
}

export default async function setup(project: TestProject) {
  if (postgresBin === undefined) return undefined;
  const server = await startPostgres({ fsync: 'off', max_connections: '500' });
  project.provide('postgres', server.url);
  return server.remove;
}
