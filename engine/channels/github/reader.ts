import type { Engine } from '../../api/engine.ts';
import type { Space } from '../../api/space.ts';
import { isAskedOf, progressLifetime, takeReply } from '../../present/posting/replies.ts';
import type { Threads } from '../../present/posting/threads.ts';
import { digest } from '../../values/digest.ts';
import { listOf } from '../../values/wording.ts';
import { aimOf, type Shown } from './aim.ts';
import type { Comment, Issues } from './issues.ts';
import { markerIn, tagOf } from './marker.ts';
import { withoutTag, wordsIn } from './own-words.ts';

const mostTagsListed = 10;

/** GitHub's times are whole seconds. Another server's may differ by less for a comment that nobody has edited. */
const resolution = 1_000;

/** A comment that Parley wrote with somebody's token is not their word. */
const isWord = ({ isBot, body }: Comment): boolean => !isBot && markerIn(body) === undefined;

/** Takes the replies among an issue's comments, each once and in their order. */
export class Reader {
  readonly #engine: Engine;
  readonly #issues: Issues;
  readonly #threads: Threads;
  readonly #run: string | undefined;
  /** For each place, the id of the last comment that has been dealt with. */
  readonly #progress: Space<number>;

  constructor(engine: Engine, issues: Issues, threads: Threads, run: string | undefined) {
    this.#engine = engine;
    this.#issues = issues;
    this.#threads = threads;
    this.#run = run;
    this.#progress = engine.space('github comments read');
  }

  async read(place: string): Promise<void> {
    const comments = await this.#issues.comments(place);
    const key = digest(place, this.#run);
    const upTo = (await this.#progress.get(key)) ?? 0;
    const last = comments.at(-1)?.id ?? 0;
    if (last <= upTo) return;
    const advance = (to: number): Promise<number> => {
      const lifetime = { run: this.#run, expiresAt: this.#engine.now() + progressLifetime };
      return this.#progress.update(key, (stored = 0) => Math.max(stored, to), lifetime);
    };
    const mayBeReply = (comment: Comment): boolean =>
      comment.id > upTo &&
      isWord(comment) &&
      this.#engine.people.withAccount('github', comment.author) !== undefined;
    const shown = comments.some(mayBeReply) ? await this.#questionsAmong(comments) : [];
    const latestBy = new Map<string, number>();
    for (const comment of comments) {
      if (!isWord(comment)) continue;
      if (comment.id > upTo) {
        const above = shown.filter((question) => question.comment.id < comment.id);
        if (await this.#take(comment, above, latestBy.get(comment.author) ?? 0)) await advance(comment.id);
      }
      latestBy.set(comment.author, comment.id);
    }
    await advance(last);
  }

  /** A post is stored before it is sent, so a thread that is read after its comment has it. */
  async #questionsAmong(comments: readonly Comment[]): Promise<Shown[]> {
    const shown = new Map<string, Shown>();
    for (const comment of comments) {
      const marker = markerIn(comment.body);
      if (marker?.kind !== 'question' || shown.has(marker.mark)) continue;
      const own = await this.#threads.questionAt(marker.thread, marker.mark);
      const isGenuine = own?.post.sent
        ? own.post.sent.ref === String(comment.id)
        : await this.#issues.isOwn(comment);
      if (isGenuine) shown.set(marker.mark, { comment, marker, own });
    }
    return [...shown.values()];
  }

  /** False if it is nothing to this worker. */
  async #take(comment: Comment, shown: readonly Shown[], previous: number): Promise<boolean> {
    const { id, author: account, createdAt: at } = comment;
    const person = this.#engine.people.withAccount('github', account);
    if (person === undefined || shown.length === 0) return false;
    const isAsked = ({ own, marker }: Shown): boolean =>
      own
        ? isAskedOf(this.#engine, own.post, person)
        : (marker.to ?? account.toLowerCase()) === account.toLowerCase();
    const words = wordsIn(comment.body);
    const aim = aimOf({ comment, words, shown, isAsked, previous });
    const questions = aim === undefined ? [] : 'at' in aim ? [aim.at] : aim.among;
    const own = questions.find(
      (each) => each.own && (this.#run ?? each.own.thread.run) === each.own.thread.run,
    )?.own;
    if (aim === undefined || own === undefined) return false;

    let text: string | undefined;
    if ('among' in aim) {
      const tags = aim.among.map(({ marker }) => tagOf(marker.mark));
      const named = tags.length > mostTagsListed ? "that question's tag" : listOf(tags).replaceAll('"', '');
      text = `Nothing was recorded, as your comment does not say which one question it answers. Write it again, and begin with ${named}.`;
    } else if (comment.updatedAt - at >= resolution || comment.isByApp) {
      // GitHub gives only the latest text, and anybody who can write to the repository may have edited it.
      const why = comment.isByApp
        ? 'an app wrote that comment for you'
        : 'your comment was edited before Parley read it';
      text = `Nothing was recorded, as ${why}. To answer ${tagOf(own.post.mark)} write a new comment.`;
    } else {
      const said = withoutTag(words.own, tagOf(own.post.mark));
      const taken = await takeReply(this.#engine, own, {
        service: 'github',
        account,
        key: String(id),
        at,
        said,
      });
      if (taken.kind !== 'stored') text = taken.text;
    }
    if (text !== undefined) await this.#threads.tell(own, { cause: String(id), account, text });
    return true;
  }
}
