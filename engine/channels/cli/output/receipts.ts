import type { Engine } from '../../../api/engine.ts';
import type { Sequel } from '../../../api/run.ts';
import { outlineOf } from '../../../journal/outline.ts';
import { SequelIndex } from '../../../present/sequel-index.ts';
import { dim, green, tell, yellow, type Text } from './terminal.ts';

/** Says what has come of replies and silences, as far as it has not said so before. */
export type TellReceipts = () => Promise<void>;

/** For what happens in a run after entry `after`. */
export function receiptsOf(engine: Engine, run: string, after = 0): TellReceipts {
  const sequels = new SequelIndex(engine);
  let read = 0;
  return async () => {
    const told = Math.max(read, after);
    for (const entry of await outlineOf(engine.pages(run, read))) {
      if (entry.seq <= read) continue;
      sequels.add(entry);
      read = entry.seq;
    }
    const news = await sequels.since(told);
    for (const sequel of news) tell(news.length > 1 && dim(`${sequel.request}: `), coloured(sequel));
  };
}

function coloured({ kind, text }: Sequel): Text {
  return kind === 'recorded' ? text : kind === 'settled' ? green(text) : yellow(text);
}
