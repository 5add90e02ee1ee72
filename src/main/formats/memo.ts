import { LRUCache } from 'lru-cache';

/** Makes each value once, and keeps the `max` that were used last. */
export class Memo<K extends {}, V extends {}> {
  private readonly cache: LRUCache<K, V>;

  constructor(max: number) {
    this.cache = new LRUCache({ max });
  }

  /** The value for `key`, made anew if there is none or `isCurrent` turns it down. A promise that fails is forgotten. */
  get(key: K, make: () => V, isCurrent?: (value: V) => boolean): V {
    const known = this.cache.get(key);
    if (known !== undefined && (isCurrent?.(known) ?? true)) return known;
    const value = make();
    if (value instanceof Promise) value.catch(() => this.cache.delete(key));
    this.cache.set(key, value);
    return value;
  }
}

/** For a pure function of the short texts that every row of a table repeats. Longer texts are not kept. */
export function memoize<T>(work: (text: string) => T): (text: string) => T {
  const cache = new LRUCache<string, NonNullable<T>>({ max: 4096 });
  return (text) => {
    if (text.length > 200) return work(text);
    const known = cache.get(text);
    if (known !== undefined) return known;
    // A slice of a file's text would keep the whole of it in memory.
    const copy = Buffer.from(text, 'utf16le').toString('utf16le');
    const value = work(copy);
    cache.set(copy, value ?? undefined);
    return value;
  };
}
