// What the first byte of each unit in an H.264 packet says about the packet.

const IDR_SLICE = 5;
const PARAMETER_SETS = [7, 8];
/** Set on whatever later pictures may be predicted from. */
const REFERENCE_BITS = 0x60;

export interface PacketRole {
  /** Nothing from here on depends on an earlier packet. An open group's keyframe is not such a start. */
  startsAfresh: boolean;
  isReference: boolean;
  /** It is malformed, or brings parameter sets that the file's header lacks, so it cannot be decoded out of context. */
  irregular: boolean;
}

/** `setup` is the content of the track's avcC box. */
export function roleOf(packet: Buffer, setup: Buffer): PacketRole {
  const prefix = 1 + ((setup[4] ?? 3) & 3);
  const role = { startsAfresh: false, isReference: false, irregular: false };
  let at = 0;
  while (at + prefix < packet.length) {
    const start = at + prefix;
    const head = packet[start] as number;
    at = start + packet.readUIntBE(at, prefix);
    role.startsAfresh ||= (head & 31) === IDR_SLICE;
    role.isReference ||= (head & REFERENCE_BITS) !== 0;
    role.irregular ||= PARAMETER_SETS.includes(head & 31) && !setup.includes(packet.subarray(start, at));
  }
  role.irregular ||= at !== packet.length;
  return role;
}

/** ffmpeg reads this from a video's first packet, and from then on makes up for the faults of old x264 builds. */
export const encoderBuildIn = (opening: Buffer): string =>
  /x264 - core \d+/.exec(opening.toString('latin1', 0, 4096))?.[0] ?? '';
