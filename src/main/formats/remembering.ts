const MOST_TEXTS = 4096;
const LONGEST_TEXT = 200;

/** For a pure function of the short texts that every row of a table repeats. It holds little, whatever the table. */
export function remembering<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    const kept = known.get(text);
    if (kept !== undefined) return kept;
    if (text.length > LONGEST_TEXT) return work(text);
    if (known.size >= MOST_TEXTS) known.clear();
    // A slice of a file's text would keep the whole of it in memory.
    const copy = Buffer.from(text, 'utf16le').toString('utf16le');
    const value = work(copy);
    known.set(copy, value);
    return value;
  };
}
