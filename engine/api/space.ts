/**
 * JSON values that all programs on a store share, each under a key. A space's name and a key are 1 to 200 characters
 * of printable ASCII: digest anything else. A value that has expired counts as absent.
 */
export interface Space<Value> {
  get(key: string): Promise<Value | undefined>;
  /** In order of key, read a page at a time. */
  entries(): AsyncIterable<readonly [key: string, value: Value]>;
  /**
   * Stores what `change` makes of the value, and gives that; `undefined` removes it. If somebody else writes in
   * between, `change` is called again, and may then be given its own result.
   */
  update<Changed extends Value | undefined>(
    key: string,
    change: (value: Value | undefined) => Changed,
    lifetime?: Lifetime | ((value: Value) => Lifetime),
  ): Promise<Changed>;
}

/** With neither, a value stays until it is removed. Each update gives it anew. */
export interface Lifetime {
  /** The value is pruned, and copied, with this run. */
  readonly run?: string;
  /** In milliseconds, by the engine's clock. */
  readonly expiresAt?: number;
}
