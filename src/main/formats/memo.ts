/** A map that forgets what was used least recently. */
export class Memo<K, V> {
  private readonly entries = new Map<K, V>();

  constructor(private readonly capacity: number) {}

  /** The value for `key`, made anew if there is none or `isCurrent` turns it down. A promise that fails is forgotten. */
  get(key: K, make: () => V, isCurrent: (value: V) => boolean = () => true): V {
    const known = this.entries.get(key);
    const value = known !== undefined && isCurrent(known) ? known : make();
    if (value !== known && value instanceof Promise) value.catch(() => this.entries.delete(key));
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value as K);
    return value;
  }
}
