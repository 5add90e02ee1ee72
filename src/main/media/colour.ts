// Which colours a video's numbers stand for, and the filters that bring them to ordinary sRGB or to tagged H.264.

export type Matrix = 'bt709' | 'smpte170m';
export type Hdr = 'hlg' | 'pq';

/** In ffmpeg's names. Undefined where the video does not say. */
export interface ColourTags {
  matrix?: string;
  primaries?: string;
  transfer?: string;
  fullRange: boolean;
}

const HD_HEIGHT = 720;
const HDR_TRANSFERS: Record<string, Hdr> = { 'arib-std-b67': 'hlg', smpte2084: 'pq' };

export const hdrOf = ({ transfer = '' }: ColourTags): Hdr | undefined => HDR_TRANSFERS[transfer];

/** The matrix that Chromium uses. Unless all three tags are there it ignores them, except in VP9, and goes by the height. */
export function playerMatrix(
  { matrix, primaries, transfer, fullRange }: ColourTags,
  codec: string,
  height: number,
): string {
  if (matrix && (codec === 'vp9' || (primaries && transfer))) return matrix;
  const likeJpeg = fullRange && !matrix && !primaries && !transfer;
  return height < HD_HEIGHT || likeJpeg || ['vp9', 'av1'].includes(codec) ? 'smpte170m' : 'bt709';
}

/** Brightness is a share of 1,000 cd/m2: HLG's nominal peak, and the usual peak of PQ video. */
const TO_LINEAR: Record<Hdr, string> = {
  // BT.2100 table 5: the inverse OETF, then the OOTF, which multiplies by the luminance to the power of 0.2.
  hlg: [
    eachChannel('if(lte(V,0.5),V*V/3,(exp((V-0.55991073)/0.17883277)+0.28466892)/12)'),
    `split[scene][grey];[grey]${mixer(Array(3).fill([0.2627, 0.678, 0.0593]))}`,
    `${eachChannel('pow(V,0.2)')}[gain];[scene][gain]blend=all_mode=multiply`,
  ].join(),
  // BT.2100 table 4: the EOTF, whose 1 is 10,000 cd/m2.
  pq: eachChannel(
    '10*pow(max(pow(V,1/78.84375)-0.8359375,0)/(18.8515625-18.6875*pow(V,1/78.84375)),1/0.1593017578125)',
  ),
};
/** BT.2407 section 2.2. */
const BT2020_TO_BT709 = [
  [1.6605, -0.5876, -0.0728],
  [-0.1246, 1.1329, -0.0083],
  [-0.0182, -0.1006, 1.1187],
];
/** The peak in units of HDR's reference white, which BT.2408 puts at 203 cd/m2. */
const PEAK = 1000 / 203;
/** Light up to this share of reference white is kept as it is. The rest, up to the peak, is fitted in above it. */
const KNEE = 0.5;

/** `formula` maps V, from 0 to 1, to the same range. */
function eachChannel(formula: string): string {
  const scaled = `'maxval*(${formula.replaceAll('V', '(clipval/maxval)')})'`;
  return `lutrgb=r=${scaled}:g=${scaled}:b=${scaled}`;
}

function mixer(rows: number[][]): string {
  return `colorchannelmixer=${rows.flatMap((row) => [...row, 0]).join(':')}`;
}

/** HDR to BT.709 RGB. It uses only filters that every build has: conda-forge's lacks zscale, and libplacebo needs a GPU. */
export function toneMap(hdr: Hdr): string {
  const [light, over] = [`V*${PEAK}`, `(V*${PEAK}-${KNEE})`];
  const rolledOff = `${KNEE}+${over}/(1+${over}*${1 / (1 - KNEE) - 1 / (PEAK - KNEE)})`;
  const toDisplay = eachChannel(`pow(if(lte(${light},${KNEE}),${light},${rolledOff}),1/2.4)`);
  return ['format=gbrp16le', TO_LINEAR[hdr], mixer(BT2020_TO_BT709), toDisplay].join();
}

/** Premultiplying lays a picture on black, so doing that to its negative lays it on white. */
export const ON_WHITE = 'format=gbrap,negate,premultiply=inplace=1,negate,format=gbrp';

/** All three tags, so that no player has to guess. */
export const tagged = (matrix: Matrix): string =>
  `setparams=colorspace=${matrix}:color_primaries=bt709:color_trc=bt709:range=tv:field_mode=prog`;

/** To 8-bit 4:2:0. Side data, such as a rotation or an HDR display's brightness, no longer applies. */
export const toTaggedYuv = (matrix: Matrix): string =>
  `scale=out_color_matrix=${matrix}:out_range=tv,format=yuv420p,${tagged(matrix)},sidedata=delete`;
