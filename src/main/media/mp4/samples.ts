// A track's sample tables, unpacked into one entry for each packet.
import { type Box, findBox, needBox } from './boxes';

/** All in decoding order. Times are in the track's ticks. */
export interface Samples {
  offsets: Float64Array;
  sizes: Uint32Array;
  /** When each is shown, and for how long. */
  times: Float64Array;
  lengths: Int32Array;
  /** The packets at which the file says that decoding can start. */
  keys: number[];
}

/** Two days at 60 frames a second. A table that claims more is damaged. */
const MOST_SAMPLES = 10_000_000;

/** A table of `count, value` rows, spelled out. */
function runsIn({ content }: Box, samples: number): Int32Array {
  const values = new Int32Array(samples);
  let filled = 0;
  for (let row = 0; row < content.readUInt32BE(4); row++) {
    const end = filled + content.readUInt32BE(8 + 8 * row);
    values.fill(content.readInt32BE(12 + 8 * row), filled, end);
    filled = end;
  }
  if (filled !== samples) throw new RangeError('The tables disagree on the number of samples.');
  return values;
}

function sizesIn({ content }: Box): Uint32Array {
  const [shared, count] = [content.readUInt32BE(4), content.readUInt32BE(8)];
  if (count === 0 || count > MOST_SAMPLES) throw new RangeError('The number of samples is out of range.');
  return new Uint32Array(count).map((_, sample) => shared || content.readUInt32BE(12 + 4 * sample));
}

function offsetsIn(tables: Box, sizes: Uint32Array): Float64Array {
  const wide = findBox(tables, 'co64');
  const chunks = (wide ?? needBox(tables, 'stco')).content;
  const layout = needBox(tables, 'stsc').content;
  const offsets = new Float64Array(sizes.length);
  let [sample, row] = [0, 0];
  for (let chunk = 0; chunk < chunks.readUInt32BE(4); chunk++) {
    if (row + 1 < layout.readUInt32BE(4) && layout.readUInt32BE(20 + 12 * row) === chunk + 1) row += 1;
    const end = sample + layout.readUInt32BE(12 + 12 * row);
    if (end > sizes.length) throw new RangeError('The chunks hold too many samples.');
    let at = wide ? Number(chunks.readBigUInt64BE(8 + 8 * chunk)) : chunks.readUInt32BE(8 + 4 * chunk);
    for (; sample < end; sample++) {
      offsets[sample] = at;
      at += sizes[sample] as number;
    }
  }
  if (sample < sizes.length) throw new RangeError('The chunks hold too few samples.');
  return offsets;
}

function keysIn(table: Box | undefined, samples: number): number[] {
  if (!table) return Array.from({ length: samples }, (_, sample) => sample);
  const keys: number[] = [];
  for (let row = 0; row < table.content.readUInt32BE(4); row++) {
    const key = table.content.readUInt32BE(8 + 4 * row) - 1;
    if (key <= (keys.at(-1) ?? -1) || key >= samples) throw new RangeError('The keyframes are out of order.');
    keys.push(key);
  }
  return keys;
}

/** Throws a RangeError on tables that are damaged. */
export function readSamples(tables: Box): Samples {
  const sizes = sizesIn(needBox(tables, 'stsz'));
  const lengths = runsIn(needBox(tables, 'stts'), sizes.length);
  const delayTable = findBox(tables, 'ctts');
  const delays = delayTable && runsIn(delayTable, sizes.length);
  const times = new Float64Array(sizes.length);
  for (let sample = 0, clock = 0; sample < sizes.length; sample++) {
    times[sample] = clock + (delays?.[sample] ?? 0);
    clock += lengths[sample] as number;
  }
  const keys = keysIn(findBox(tables, 'stss'), sizes.length);
  return { offsets: offsetsIn(tables, sizes), sizes, times, lengths, keys };
}
