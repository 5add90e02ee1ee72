/** `2/4` is the second of four shards. Undefined for any other text. */
export function parseShard(text: string | undefined): { index: number; count: number } | undefined {
  const [, index, count] = /^([1-9]\d{0,4})\/([1-9]\d{0,4})$/.exec(text ?? '') ?? [];
  return Number(index) <= Number(count) ? { index: Number(index), count: Number(count) } : undefined;
}

export const SHARD_FORM = 'Give a shard as K/N, with K from 1 to N, such as 2/4.';
