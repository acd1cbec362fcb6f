import { isList, isObject, type Json } from '../../values/json.ts';
import { githubPlace } from '../../values/question.ts';
import { GitHubError, type Client } from './client.ts';

export interface Comment {
  /** Later comments have higher ones. */
  readonly id: number;
  readonly body: string;
  readonly author: string;
  readonly isBot: boolean;
  /** An app wrote it in its author's name. */
  readonly isByApp: boolean;
  /** In milliseconds, by GitHub's clock. */
  readonly createdAt: number;
  readonly updatedAt: number;
}

interface Page {
  readonly etag: string | undefined;
  readonly comments: readonly Comment[];
  readonly next: string | undefined;
}

const perPage = 100;

/** The comments of issues and pull requests, each of which is named as `OWNER/REPO#N`. */
export class Issues {
  readonly #client: Client;
  /** By place, and then by address. */
  readonly #pages = new Map<string, Map<string, Page>>();
  #login: string | null | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** All of them, oldest first. */
  async comments(place: string): Promise<Comment[]> {
    const idsOf = (pages: ReadonlyMap<string, Page> | undefined): string =>
      [...(pages?.values() ?? [])].flatMap(({ comments }) => comments.map(({ id }) => id)).join();
    for (let tries = 1; ; tries++) {
      const before = this.#pages.get(place);
      const pages = await this.#read(place, before);
      this.#pages.set(place, pages);
      // A deletion between two pages would hide a comment, so several are read until they stay the same.
      if (pages.size === 1 || tries === 3 || idsOf(pages) === idsOf(before))
        return [...pages.values()].flatMap(({ comments }) => comments);
    }
  }

  /** Forgets the pages of all other places. */
  keepOnly(places: ReadonlySet<string>): void {
    for (const place of this.#pages.keys()) if (!places.has(place)) this.#pages.delete(place);
  }

  async add(place: string, body: string): Promise<Comment> {
    const { repository, number } = partsOf(place);
    const path = `/repos/${repository}/issues/${number}/comments`;
    return commentIn((await this.#client.call('POST', path, { body: { body } })).body);
  }

  async change(place: string, id: string, body: string): Promise<void> {
    try {
      await this.#client.call('PATCH', `/repos/${partsOf(place).repository}/issues/comments/${id}`, {
        body: { body },
      });
    } catch (error) {
      if (!(error instanceof GitHubError) || error.refusal !== 404) throw error;
      // That is also the answer to a token that has lost its access.
      if ((await this.comments(place)).some((comment) => String(comment.id) === id)) throw error;
    }
  }

  /** Whether the token's account wrote it. The token of an app or a workflow may not ask who it is, and is a bot. */
  async isOwn({ author, isBot }: Comment): Promise<boolean> {
    if (this.#login === undefined) {
      const answer = await this.#client.call('GET', '/user').catch((error: unknown) => {
        if (!(error instanceof GitHubError) || error.refusal !== 403) throw error;
      });
      this.#login =
        isObject(answer?.body) && typeof answer.body.login === 'string' ? answer.body.login : null;
    }
    return this.#login === null ? isBot : author === this.#login;
  }

  async #read(place: string, known: ReadonlyMap<string, Page> | undefined): Promise<Map<string, Page>> {
    const { repository, number } = partsOf(place);
    const first = `/repos/${repository}/issues/${number}/comments?per_page=${perPage}`;
    const pages = new Map<string, Page>();
    for (let url: string | undefined = first; url !== undefined && !pages.has(url);) {
      const page = await this.#page(url, known?.get(url));
      pages.set(url, page);
      // A full page keeps its ETag when the next one begins, so its links may be out of date.
      url = page.next ?? (page.comments.length >= perPage ? `${first}&page=${pages.size + 1}` : undefined);
    }
    return pages;
  }

  async #page(url: string, known: Page | undefined): Promise<Page> {
    const { status, headers, body } = await this.#client.call('GET', url, { etag: known?.etag });
    if (status === 304 && known) return known;
    if (!isList(body)) throw new GitHubError('expected a list of comments, but found something else.');
    const next = /<(https?:[^>]+)>;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1];
    return { etag: headers.get('etag') ?? undefined, comments: body.map(commentIn), next };
  }
}

export function partsOf(place: string): { repository: string; number: string } {
  const [, owner, name, number] = githubPlace.exec(place)!;
  return { repository: `${owner}/${name}`, number: number! };
}

function commentIn(json: Json | undefined): Comment {
  if (!isObject(json) || typeof json.id !== 'number' || typeof json.created_at !== 'string')
    throw new GitHubError('expected a comment, but found something else.');
  const { id, body, user, created_at: created, updated_at: updated } = json;
  return {
    id,
    body: typeof body === 'string' ? body : '',
    // An account that was deleted has none.
    author: isObject(user) && typeof user.login === 'string' ? user.login : '',
    isBot: !isObject(user) || user.type !== 'User',
    isByApp: isObject(json.performed_via_github_app),
    createdAt: Date.parse(created),
    updatedAt: Date.parse(typeof updated === 'string' ? updated : created),
  };
}
