// The baselines' parts in the arena. All of them go by the events that the tracker finds in the frames they are sent.
import { CRITERIA } from '../../../shared/arena/types';
import type { Scene, Spot } from './tracker';

const EVENTS = ['moves right', 'moves left', 'rises', 'sinks', 'grows', 'shrinks'] as const;
type Event = (typeof EVENTS)[number];

const MOVED = 0.04;
const GREW = 0.25;

function eventBetween(from: Spot, to: Spot): Event | undefined {
  const [dx, dy, growth] = [to.x - from.x, to.y - from.y, Math.log(to.area / from.area)];
  if (Math.abs(growth) > GREW) return growth > 0 ? 'grows' : 'shrinks';
  if (Math.hypot(dx, dy) < MOVED) return undefined;
  return Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? 'moves right' : 'moves left') : dy > 0 ? 'sinks' : 'rises';
}

/** An arena sends about a frame a second, so a frame's number serves as its time. */
function eventsIn({ whole }: Scene): { event: Event; second: number }[] {
  const steps = whole.slice(1).flatMap((spot, index) => {
    const from = whole[index] as Spot;
    const event = eventBetween(from, spot);
    return event ? { event, second: from.frame } : [];
  });
  return steps.filter(({ event }, index) => event !== steps[index - 1]?.event);
}

const clock = (second: number): string => `${Math.floor(second / 60)}:${String(second % 60).padStart(2, '0')}`;
const subjectOf = ({ colours }: Scene): string =>
  `${[...colours].find(([, track]) => track.length)?.[0] ?? 'main'} shape`;
const tagged = (prompt: string, tag: string): string =>
  new RegExp(`<${tag}>\\n?(.*?)\\n?</${tag}>`, 's').exec(prompt)?.[1] ?? '';
const sections = (parts: Record<string, string>): string =>
  Object.entries(parts)
    .map(([name, text]) => `[${name}]\n${text}`)
    .join('\n\n');

export function describeEvents(scene: Scene): string {
  const events = eventsIn(scene);
  if (events.length === 0) return 'I found nothing that moves or changes size.';
  return `I followed the **${subjectOf(scene)}** through ${scene.frames} frames:\n\n${events.map(({ event, second }) => `- From about ${clock(second)} it ${event}.`).join('\n')}`;
}

export function stillImpression(scene: Scene, second: number): string {
  const [spot] = scene.whole;
  if (!spot) return 'I see no object in the one frame that I looked at.';
  const [across, upright] = [spot.x < 0.5 ? 'left' : 'right', spot.y < 0.5 ? 'upper' : 'lower'];
  return `At ${clock(second)} there is a ${subjectOf(scene)} in the ${upright} ${across} part of the picture. It has most room on the other side, so it probably ${spot.x < 0.5 ? 'moves right' : 'moves left'}, and after that it ${spot.y < 0.5 ? 'sinks' : 'rises'}.`;
}

function check(answer: string, scene: Scene) {
  const happened = [...new Set(eventsIn(scene).map(({ event }) => event))];
  const said = EVENTS.filter((event) => answer.includes(event));
  const [right, invented] = [
    said.filter((event) => happened.includes(event)),
    said.filter((event) => !happened.includes(event)),
  ];
  return {
    right,
    invented,
    missed: happened.filter((event) => !said.includes(event)),
    merit: right.length - invented.length,
    happened,
  };
}

export function judgeBattle(prompt: string, scene: Scene): string {
  const [a, b] = [check(tagged(prompt, 'answer_a'), scene), check(tagged(prompt, 'answer_b'), scene)];
  const both = (say: (answer: typeof a) => string) => `A ${say(a)}. B ${say(b)}.`;
  const tie = a.missed.length + a.invented.length ? 'Tie (both bad)' : 'Tie (both good)';
  const [plain, marked] =
    a.merit === b.merit ? [tie, '[[A=B]]'] : a.merit > b.merit ? ['A', '[[A>B]]'] : ['B', '[[B>A]]'];
  return sections({
    'Instruction Following': both(({ right, invented }) => `names ${right.length + invented.length} events`),
    Accuracy: both(({ invented }) =>
      invented.length ? `wrongly says that it ${invented.join(' and ')}` : 'invents nothing',
    ),
    Relevance: both(({ right }) => `names ${right.length} that happen`),
    Helpfulness: both(({ missed, happened }) => `misses ${missed.length} of the ${happened.length} events`),
    'Overall Judge': prompt.includes('[[A>B]]') ? marked : plain,
  });
}

/** What a question can ask for, with the words that show that it already does. */
const DEMANDS: [RegExp, string][] = [
  [/in order/, 'Give its moves in order.'],
  [/when/i, 'Say when each one begins.'],
  [/longest/, 'Which of them lasts longest?'],
  [/ends up/, 'Tell me where it ends up, compared with where it began.'],
];

function difficultyOf(question: string): string {
  const rating = 1 + DEMANDS.filter(([asked]) => asked.test(question)).length;
  return [...CRITERIA, 'Overall'].map((name) => `${name}: ${rating}`).join('\n');
}

function evolved(prompt: string, scene: Scene): string {
  const question = tagged(prompt, 'question');
  const marked = (side: string) =>
    [...tagged(prompt, 'marked_faults').matchAll(new RegExp(`^In answer ${side}: (.*)$`, 'gm'))].map(
      ([, text]) => `A reviewer marked ${text}.`,
    );
  const findings = (['A', 'B'] as const).map((side) => {
    const { invented, missed } = check(tagged(prompt, `answer_${side.toLowerCase()}`), scene);
    const faults = [
      ...marked(side),
      ...invented.map((event) => `Says that it ${event}, which it never does.`),
      ...missed.map((event) => `Misses that it ${event}.`),
    ];
    const weaknesses = [
      invented.length > 0 && 'Guesses at motion that it has not seen.',
      missed.length > 0 && 'Does not follow an object through time.',
    ].filter((weakness) => weakness !== false);
    const list = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n') || 'None found.';
    return { faults: list(faults), weaknesses: list(weaknesses) };
  });
  const more = DEMANDS.find(([asked]) => !asked.test(question))?.[1] ?? 'Please be exact.';
  const [a, b] = findings as [(typeof findings)[0], (typeof findings)[0]];
  return sections({
    'Fault List A': a.faults,
    'Fault List B': b.faults,
    'Weakness List A': a.weaknesses,
    'Weakness List B': b.weaknesses,
    'New Question': `${question} ${more}`,
  });
}

export function examine(prompt: string, scene: Scene): string {
  if (prompt.includes('<new_question>'))
    return sections({
      'Old Question': difficultyOf(tagged(prompt, 'question')),
      'New Question': difficultyOf(tagged(prompt, 'new_question')),
    });
  if (prompt.includes('<answer_a>')) return evolved(prompt, scene);
  const subject = subjectOf(scene);
  return sections({
    'Persona 1': 'An animator who has to rebuild this clip in another tool, and needs its motion right.',
    'Question 1': `I have to recreate this shot. What does the ${subject} do?`,
    'Persona 2': 'A physics teacher who is looking for simple clips to show a class.',
    'Question 2': `Could I use this to teach motion? Describe what the ${subject} does, in order.`,
    'Persona 3': 'A cook who was sent the clip by mistake, and has no time to watch it.',
    'Question 3': 'Someone sent me this. What happens in it?',
  });
}
