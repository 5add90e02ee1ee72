// Writes chosen packets as a fragmented MP4, which ffmpeg can read from a pipe.
import { type Box, needBox, words, writeBox } from './boxes';

export interface StampedPacket {
  bytes: Buffer;
  /** When it is shown, in ticks. */
  stamp: number;
  isKey: boolean;
}

/** From one packet's decoding time to the next's. */
export const TICKS_PER_PACKET = 2;

const TRACK_ID = 1;
const BASE_IS_FRAGMENT = 0x02_0000;
/** The run states where its data begins, and each packet's size, flags and delay. */
const RUN_FIELDS = 0x00_0e01;
const KEY_FLAGS = 0x0200_0000;
const DEPENDENT_FLAGS = 0x0101_0000;
const VERSION_1 = 0x0100_0000;

/** The track's own description goes along untouched, so rotation, cropping and colour are read as from the file itself. */
export function fragmentedHeader(movie: Box, track: Box): Buffer {
  const trackHeader = Buffer.from(needBox(track, 'tkhd').content);
  trackHeader.writeUInt32BE(TRACK_ID, trackHeader[0] === 1 ? 20 : 12);
  const tables = writeBox(
    'stbl',
    needBox(track, 'mdia', 'minf', 'stbl', 'stsd').whole,
    ...['stts', 'stsc', 'stco'].map((type) => writeBox(type, words(0, 0))),
    writeBox('stsz', words(0, 0, 0)),
  );
  const media = ['mdhd', 'hdlr'].map((type) => needBox(track, 'mdia', type).whole);
  return Buffer.concat([
    writeBox('ftyp', Buffer.from('isom'), words(0)),
    writeBox(
      'moov',
      needBox(movie, 'mvhd').whole,
      writeBox('trak', writeBox('tkhd', trackHeader), writeBox('mdia', ...media, writeBox('minf', tables))),
      writeBox('mvex', writeBox('trex', words(0, TRACK_ID, 1, TICKS_PER_PACKET, 0, 0))),
    ),
  ]);
}

/** `clock` is the first packet's decoding time. No packet's stamp may come before its own. */
export function fragment(packets: StampedPacket[], clock: number): Buffer {
  const rows = packets.map(({ bytes, stamp, isKey }, position) =>
    words(bytes.length, isKey ? KEY_FLAGS : DEPENDENT_FLAGS, stamp - clock - TICKS_PER_PACKET * position),
  );
  const index = (dataOffset: number) =>
    writeBox(
      'moof',
      writeBox('mfhd', words(0, 0)),
      writeBox(
        'traf',
        writeBox('tfhd', words(BASE_IS_FRAGMENT, TRACK_ID)),
        writeBox('tfdt', words(VERSION_1, Math.floor(clock / 2 ** 32), clock % 2 ** 32)),
        writeBox('trun', words(RUN_FIELDS, packets.length, dataOffset), Buffer.concat(rows)),
      ),
    );
  const data = packets.map((packet) => packet.bytes);
  const size = data.reduce((sum, bytes) => sum + bytes.length, 8);
  return Buffer.concat([index(index(0).length + 8), words(size), Buffer.from('mdat'), ...data]);
}
