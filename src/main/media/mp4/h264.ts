// What the start of each unit in an H.264 packet says about the packet.

const IDR_SLICE = 5;
const SEI = 6;
const SPS = 7;
const PARAMETER_SETS = [SPS, 8];
const DISPLAY_ORIENTATION = 47;
/** Set on whatever later pictures may be predicted from. */
const REFERENCE_BITS = 0x60;

export interface PacketRole {
  /** Nothing from here on depends on an earlier packet. An open group's keyframe is not such a start. */
  startsAfresh: boolean;
  isReference: boolean;
  /** It is malformed, or brings parameter sets that the file's header lacks, so it cannot be decoded out of context. */
  irregular: boolean;
}

/** How many bytes state each unit's length. `setup` is the content of the track's avcC box. */
const prefixOf = (setup: Buffer): number => 1 + ((setup[4] ?? 3) & 3);

export function roleOf(packet: Buffer, setup: Buffer): PacketRole {
  const prefix = prefixOf(setup);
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

/** H.264 7.3.2.3.1: each message is a type, a size and a payload. Type and size are sums of bytes, ended by one under 255. */
function messageTypes(unit: Buffer): number[] {
  const bytes = Buffer.from(unit.toString('latin1').replaceAll('\0\0\x03', '\0\0'), 'latin1');
  const types: number[] = [];
  let at = 1;
  const next = () => {
    const from = at;
    while (bytes[at] === 255) at += 1;
    return 255 * (at - from) + (bytes[at++] ?? 0);
  };
  while (at + 1 < bytes.length) {
    types.push(next());
    const size = next();
    at += size;
  }
  return types;
}

/** Whether a packet, of which `head` is the start, holds a rotation or a sequence parameter set that `setup` lacks. */
export function changesPicture(head: Buffer, setup: Buffer): boolean {
  const prefix = prefixOf(setup);
  for (let at = 0; at + prefix < head.length; at += prefix + head.readUIntBE(at, prefix)) {
    const unit = head.subarray(at + prefix, at + prefix + head.readUIntBE(at, prefix));
    const type = (unit[0] ?? 0) & 31;
    if (type === SPS ? !setup.includes(unit) : type === SEI && messageTypes(unit).includes(DISPLAY_ORIENTATION))
      return true;
  }
  return false;
}

/** ffmpeg reads this from a video's first packet, and from then on makes up for the faults of old x264 builds. */
export const encoderBuildIn = (opening: Buffer): string =>
  /x264 - core \d+/.exec(opening.toString('latin1', 0, 4096))?.[0] ?? '';
