// Weighs a sentence about a video against what the tracker saw: 1 borne out, -1 contradicted, 0 no evidence.
import { terms } from '../../../shared/reading/words';
import { COLOURS, type Colour, change, distance, type Scene, turns } from './tracker';

const MOVED = 0.08;
const COLOUR_WORDS = new RegExp(`\\b(?:${COLOURS.join('|')})\\b`, 'g');

/** A claim that only names something: `blue`, `a blue box`. */
const A_THING = new RegExp(`^(?:an? )?(${COLOURS.join('|')})(?: \\w+)?$`);

const coloursIn = (claim: string): Colour[] => [...new Set(claim.match(COLOUR_WORDS))] as Colour[];
const sign = (value: number, margin: number): number => (Math.abs(value) < margin ? 0 : Math.sign(value));

function heading({ whole }: Scene): string {
  const [dx, dy] = [change(whole, 'x'), change(whole, 'y')];
  if (Math.hypot(dx, dy) < MOVED) return 'nowhere';
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? 'right' : 'left';
  return dy > 0 ? 'down' : 'up';
}

function path({ whole }: Scene): string {
  if (turns(whole, 'y') === 0) return 'straight';
  return turns(whole, 'x') > 0 ? 'circle' : 'bounce';
}

const growth = ({ whole }: Scene): number => sign(change(whole, 'area') / (whole[0]?.area ?? 1), 0.3);
const brightening = ({ brightness }: Scene): number => sign((brightness.at(-1) ?? 0) - (brightness[0] ?? 0), 0.08);
const topLead = ({ top, bottom }: Scene): number => sign(distance(top) - distance(bottom), 0.1);

function orderHolds(claim: string, { colours }: Scene): boolean {
  const [first, second] = coloursIn(claim).map((colour) => colours.get(colour)?.[0]?.frame);
  if (first === undefined || second === undefined) return false;
  if (/same time|together|simultaneous/.test(claim)) return first === second;
  return /\bafter\b/.test(claim) ? first > second : first < second;
}

function speedHolds(claim: string, scene: Scene): boolean {
  if (/same (?:speed|pace)|equal/.test(claim)) return topLead(scene) === 0;
  const aboutBottom = /top|above|upper|(bottom|below|lower)/.exec(claim)?.[1] !== undefined;
  return topLead(scene) === (/slow/.test(claim) === aboutBottom ? 1 : -1);
}

/** The first pattern that a claim matches decides it. */
const TESTS: [RegExp, (scene: Scene, claim: string) => boolean][] = [
  [/faster|slower|same (?:speed|pace)/, (scene, claim) => speedHolds(claim, scene)],
  [/grow|larger|bigger|swell/, (scene) => growth(scene) > 0],
  [/shrink|smaller/, (scene) => growth(scene) < 0],
  [/brighter|brighten/, (scene) => brightening(scene) > 0],
  [/darker|darken|dimm/, (scene) => brightening(scene) < 0],
  [/bounc/, (scene) => path(scene) === 'bounce'],
  [/circl|orbit/, (scene) => path(scene) === 'circle'],
  [/straight/, (scene) => path(scene) === 'straight'],
  [/\bright(?!.*left)/, (scene) => heading(scene) === 'right'],
  [/\bleft/, (scene) => heading(scene) === 'left'],
  [/\bup|\bris|lift/, (scene) => heading(scene) === 'up'],
  [/\bdown|fall|drop|sink/, (scene) => heading(scene) === 'down'],
];

/** It follows objects, and so takes a pan of the camera for their motion. */
export function weighMotion(sentence: string, scene: Scene): number {
  const claim = sentence.toLowerCase();
  const [, thing] = A_THING.exec(claim) ?? [];
  if (thing) return scene.colours.get(thing as Colour)?.length ? 1 : -1;
  const holds =
    coloursIn(claim).length > 1
      ? orderHolds(claim, scene)
      : TESTS.find(([pattern]) => pattern.test(claim))?.[1](scene, claim);
  return holds === undefined ? 0 : holds ? 1 : -1;
}

/** With nothing to look at: the share of a claim's words that the question uses too. */
export function weighWording(claim: string, question: string): number {
  const asked = new Set(terms(question));
  const claimed = terms(claim);
  return claimed.filter((term) => asked.has(term)).length / (claimed.length || 1);
}

/** From one frame: what is named should be in view, and a thing is likelier to head for the side where it has room. */
export function weighStill(sentence: string, { colours, whole: [spot], brightness: [light = 0] }: Scene): number {
  const claim = sentence.toLowerCase();
  const named = coloursIn(claim);
  if (!spot) return 0;
  if (named.length > 1)
    return named.every((colour) => colours.get(colour)?.length) === /same time|together/.test(claim) ? 1 : -1;
  const hunches: [RegExp, boolean][] = [
    [/\bright(?!.*left)/, spot.x < 0.5],
    [/\bleft/, spot.x >= 0.5],
    [/\bup|\bris/, spot.y >= 0.5],
    [/\bdown|fall|sink/, spot.y < 0.5],
    [/grow|larger/, spot.area < 0.1],
    [/brighter/, light < 0.5],
    [/darker/, light >= 0.5],
  ];
  const hunch = hunches.find(([pattern]) => pattern.test(claim));
  return hunch ? (hunch[1] ? 1 : -1) : 0;
}

export function describe(scene: Scene): string {
  const seen = [...scene.colours].filter(([, track]) => track.length).map(([colour]) => colour);
  if (seen.length === 0) return `No vivid region was found in ${scene.frames} frames.`;
  const share = (value: number) => `${value < 0 ? '-' : '+'}${Math.abs(100 * value).toFixed(0)}%`;
  const { whole } = scene;
  return `Tracked ${seen.join(' and ')} over ${scene.frames} frames: x ${share(change(whole, 'x'))}, y ${share(change(whole, 'y'))}, area ${share(change(whole, 'area') / (whole[0]?.area ?? 1))}.`;
}
