// Data with very many top-level keys. Copying them all for every write is quadratic where each step adds one, so
// such data is a stack of objects behind a proxy. Reading a key is quick. Listing the keys makes the copy after all.

type Fields = Readonly<Record<string, unknown>>;

interface Layer {
  readonly fields: Fields;
  readonly size: number;
}

/** So many keys are quicker to copy. */
export const mostKeysCopied = 100;

const stackKey = Symbol('stack');

type Target = Record<string | symbol, unknown>;

/** The traps of one proxy. Its target is empty until something needs all the keys, and then has them. */
class Stack implements ProxyHandler<Target> {
  /** The latest last. */
  readonly layers: readonly Layer[];
  readonly target: Target = {};
  #isFilled = false;

  constructor(layers: readonly Layer[]) {
    this.layers = layers;
  }

  filled(): Target {
    if (!this.#isFilled) for (const { fields } of this.layers) copyInto(this.target, fields);
    this.#isFilled = true;
    return this.target;
  }

  get(_: Target, key: string | symbol): unknown {
    return key === stackKey ? this : this.#holder(key)[key];
  }

  has(_: Target, key: string | symbol): boolean {
    return key in this.#holder(key);
  }

  getOwnPropertyDescriptor(target: Target, key: string | symbol): PropertyDescriptor | undefined {
    const holder = this.#holder(key);
    const found = Reflect.getOwnPropertyDescriptor(holder, key);
    // A layer may be frozen, and a proxy may call nothing fixed that its target lacks.
    return found && holder !== target ? { ...found, configurable: true } : found;
  }

  ownKeys(): (string | symbol)[] {
    return Reflect.ownKeys(this.filled());
  }

  preventExtensions(): boolean {
    return Reflect.preventExtensions(this.filled());
  }

  #holder(key: string | symbol): Target {
    const layer = this.#isFilled
      ? undefined
      : this.layers.findLast(({ fields }) => Object.hasOwn(fields, key));
    return (layer?.fields as Target | undefined) ?? this.target;
  }
}

function stackOf(data: Fields): Stack | undefined {
  return (data as { readonly [stackKey]?: Stack })[stackKey];
}

export function isLayered(data: Fields): boolean {
  return stackOf(data) !== undefined;
}

/** The same as an ordinary object. Call it for data that leaves the engine, or becomes a value in other data. */
export function plainData<Data extends Fields>(data: Data): Data {
  return (stackOf(data)?.filled() as Data | undefined) ?? data;
}

/**
 * `output`'s keys over those of `data`. For data that will be written to in its turn, `isCompacted` keeps each layer
 * under half the size of the one below, so there are few layers and a key is seldom copied.
 */
export function layered<Data extends Fields>(data: Data, output: Data, isCompacted: boolean): Data {
  const layers = [data, output].flatMap((fields) => stackOf(fields)?.layers ?? layerOf(fields));
  while (isCompacted && layers.length > 1 && 2 * layers.at(-1)!.size > layers.at(-2)!.size) {
    const fields = {};
    for (const layer of layers.splice(-2)) copyInto(fields, layer.fields);
    layers.push(layerOf(fields));
  }
  const stack = new Stack(layers);
  return new Proxy(stack.target, stack) as Data;
}

function layerOf(fields: Fields): Layer {
  return { fields, size: Object.keys(fields).length };
}

function copyInto(target: Target, fields: Fields): void {
  if (!Object.hasOwn(fields, '__proto__')) return void Object.assign(target, fields);
  // `assign` would treat that key as more than a name.
  for (const [key, value] of Object.entries(fields))
    Object.defineProperty(target, key, { value, enumerable: true, configurable: true, writable: true });
}
