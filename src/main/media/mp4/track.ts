// The packet index of the commonest kind of video: whole, unedited H.264 in an MP4 or MOV file.
// Anything else is left to ffmpeg, which is slower and reads everything.
import type { FileHandle } from 'node:fs/promises';
import { hashOf } from '../../formats/hash';
import { type Box, boxesIn, findBox, needBox } from './boxes';
import { fragmentedHeader } from './fragments';
import { encoderBuildIn } from './h264';
import { descriptionsOf, readBytes, tablesOf, ticksIn, tracksOf, VIDEO_FIELDS, withMovie } from './movie';
import { readSamples, type Samples } from './samples';

export interface Track extends Samples {
  ticksPerSecond: number;
  /** The packet that holds each frame, in the order shown. */
  packetOf: Uint32Array;
  /** Equal for videos that one decoder can take in turn, and that ffmpeg describes alike but for their length. */
  format: string;
  /** What a decoder is sent first: a header for fragments of this track, and the track's first packet. */
  header: Buffer;
  opening: Buffer;
  /** The content of the avcC box. */
  setup: Buffer;
}

/** The matrix and size that end a track's header, and the matrix in the movie's. */
const placement = (movie: Box, track: Box): Buffer[] => [
  needBox(track, 'tkhd').content.subarray(-44),
  needBox(movie, 'mvhd').content.subarray(-64, -28),
];

/** AAC and MP3 are both `mp4a`, and differ in the first byte of the descriptor with tag 4. */
function soundFormat(track: Box): unknown {
  const [description] = descriptionsOf(track);
  const descriptors = description?.content.toString('hex') ?? '';
  return [description?.type, /65736473.{8}03(?:[89a-f].)*.{8}04(?:[89a-f].)*..(..)/.exec(descriptors)?.[1]];
}

/** Each edit's length in seconds, and the time in the track from which it plays: -1 for a pause. */
function editsOf(movie: Box, track: Box): { seconds: number; from: number; rate: number }[] {
  const list = findBox(track, 'edts', 'elst')?.content;
  if (!list) return [];
  const width = list[0] === 1 ? 8 : 4;
  const number = (at: number) => (width === 8 ? Number(list.readBigInt64BE(at)) : list.readInt32BE(at));
  // Three are enough to tell that a video has been edited.
  return Array.from({ length: Math.min(3, list.readUInt32BE(4)) }, (_, row) => {
    const at = 8 + row * (2 * width + 4);
    const rate = list.readInt32BE(at + 2 * width) / 2 ** 16;
    return { seconds: number(at) / ticksIn(needBox(movie, 'mvhd')), from: number(at + width), rate };
  });
}

async function readPlainTrack(movie: Box, file: FileHandle, size: number): Promise<Track | undefined> {
  if (findBox(movie, 'mvex')) return undefined;
  const [video, ...otherVideos] = tracksOf(movie, 'vide');
  const [description, ...otherDescriptions] = video ? descriptionsOf(video) : [];
  if (!video || description?.type !== 'avc1' || otherVideos.length || otherDescriptions.length) return undefined;
  // The bit rate is the one part of the description that differs between clips from one encoder.
  const details = boxesIn(description.content.subarray(VIDEO_FIELDS)).filter((box) => box.type !== 'btrt');
  const setup = details.find((box) => box.type === 'avcC')?.content;

  const samples = readSamples(tablesOf(video));
  const { times, offsets, sizes, keys } = samples;
  const timeOf = (packet: number | undefined) => times[packet as number] as number;
  const packetOf = Uint32Array.from([...times.keys()].sort((a, b) => timeOf(a) - timeOf(b)));
  const ticksPerSecond = ticksIn(needBox(video, 'mdia', 'mdhd'));
  const edits = editsOf(movie, video);
  const pause = edits[0]?.from === -1 ? edits[0] : undefined;
  const [edit, ...otherEdits] = edits.slice(pause ? 1 : 0);
  const showsAll = edit
    ? edit.rate === 1 &&
      edit.from <= timeOf(0) &&
      timeOf(packetOf.at(-1)) + 1 < edit.from + edit.seconds * ticksPerSecond
    : !pause;
  const inOrder = packetOf.every((packet, frame) =>
    frame ? timeOf(packet) > timeOf(packetOf[frame - 1]) : packet === 0,
  );
  const isWhole = offsets.every((offset, packet) => offset + (sizes[packet] as number) <= size);
  const isTimed = ticksPerSecond > 0 && samples.lengths.every((length) => length > 0);
  if (!setup || keys[0] !== 0 || otherEdits.length || !showsAll || !inOrder || !isWhole || !isTimed) return undefined;

  const opening = await readBytes(file, offsets[0] as number, sizes[0] as number);
  const picture = [
    description.content.subarray(0, VIDEO_FIELDS),
    ...details.map((box) => box.whole),
    ...placement(movie, video),
  ];
  const format = hashOf([
    Buffer.concat(picture).toString('base64'),
    encoderBuildIn(opening),
    tracksOf(movie, 'soun').map(soundFormat),
    [timeOf(0) / ticksPerSecond, pause?.seconds, edit && edit.from / ticksPerSecond],
  ]);
  return { ...samples, ticksPerSecond, packetOf, format, header: fragmentedHeader(movie, video), opening, setup };
}

export const readTrack = (path: string): Promise<Track | undefined> => withMovie(path, readPlainTrack);
