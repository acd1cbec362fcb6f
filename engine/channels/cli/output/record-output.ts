import type { Run } from '../../../api/run.ts';
import { declareOutput, writeOutput } from './output-files.ts';
import { harmless, jsonText } from './terminal.ts';

/** `--out -` asks for what standard output carries anyway. */
export async function checkOut(out: string | undefined): Promise<void> {
  if (out !== undefined && out !== '-') await declareOutput(out, '--out');
}

/** Only a run that ended has a record. Any other leaves the file as it was. */
export async function writeRecord(run: Run, out: string | undefined): Promise<void> {
  if (out === undefined || out === '-' || run.status !== 'ended') return;
  await writeOutput(out, '--out', `${harmless(jsonText(run.output ?? null))}\n`);
}
