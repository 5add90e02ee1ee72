// Models that need no server. Like any model, they get the prompt and the pictures and nothing else.

import { type Option, splitOptions } from '../../../shared/items';
import { readReply } from '../../../shared/reading/robust';
import { terms } from '../../../shared/reading/words';
import { type CallContext, type Model, type ModelRequest, mediaOf, textOf } from '../model';
import { describeEvents, examine, judgeBattle, stillImpression } from './arena';
import { describe, weighMotion, weighStill, weighWording } from './claims';
import { glance, weighGaze } from './gaze';
import { searchYard } from './search';
import { targetAnswerer } from './targets';
import { observe } from './tracker';

interface Baseline {
  about: string;
  role: 'answers' | 'judges' | 'examines';
  /** The pictures that it goes by, if not all. */
  looksAt?(pictures: Buffer[]): Buffer[];
  generate: Model['generate'];
}

/** The values of a candidate fact such as `{'subject': 'ball', 'direction': 'rising'}`. */
const factText = (option: Option): string =>
  [...option.text.matchAll(/: ['"](.*?)['"](?=[,}])/g)].map((match) => match[1]).join(', ') || option.text;

/** Answers in the form that the prompt asks for. Of equally weighted options, the first is taken. */
function answer(prompt: string, weigh: (claim: string) => number, inOwnWords: () => string): string {
  const { question, options } = splitOptions(prompt);
  const best = options
    .map((option) => ({ option, weight: weigh(factText(option)) }))
    .sort((a, b) => b.weight - a.weight)[0]?.option;
  if (!best)
    return /yes or no/i.test(prompt) ? (weigh(question.split('\n')[0] ?? '') >= 0 ? 'Yes.' : 'No.') : inOwnWords();
  if (/caption:\s*$/i.test(prompt)) return `Caption: ${factText(best)}.`;
  return prompt.split('\n').find((line) => line.endsWith(best.text) && line.includes(best.label)) ?? best.label;
}

function picturesOf(request: ModelRequest, context: CallContext): Buffer[] {
  return mediaOf(request)
    .flatMap(context.content)
    .filter((piece) => Buffer.isBuffer(piece));
}

const middleOf = (pictures: Buffer[]): Buffer[] => pictures.slice(pictures.length >> 1).slice(0, 1);

function judge(prompt: string): string {
  const reply = /<reply>\n?(.*)<\/reply>/s.exec(prompt)?.[1];
  if (reply === undefined) return 'The prompt holds no <reply> block to read.';
  const frame = prompt.replace(/<reply>.*<\/reply>/s, '');
  const key = /^Answer key: (.*)$/m.exec(frame)?.[1];
  if (key === undefined) {
    const { read, why } = readReply(reply, {
      kind: 'choice',
      question: '',
      options: splitOptions(frame).options,
      key: null,
    });
    return `${why}\nAnswer: ${read ?? 'None'}`;
  }
  const said = new Set(terms(reply));
  const wanted = terms(key.replace(/^(?:\w+ )?\w[.:] /, ''));
  const found = wanted.filter((term) => said.has(term)).length;
  return `The reply holds ${found} of the key's ${wanted.length} words.\nVerdict: ${found === wanted.length ? 'correct' : 'incorrect'}`;
}

const baselines: Record<string, Baseline> = {
  motion: {
    about:
      'Tracks vivid colours through all the frames and checks each option against how they moved. Made for the demo’s plain scenes.',
    role: 'answers',
    async generate(request, context) {
      const scene = await observe(picturesOf(request, context));
      return {
        text: answer(
          textOf(request),
          (claim) =>
            scene.frames ? weighMotion(claim, scene) : weighWording(claim, splitOptions(textOf(request)).question),
          () => describeEvents(scene),
        ),
        reasoning: describe(scene),
      };
    },
  },
  'single-frame': {
    about: 'Looks at the middle frame only, and guesses from where things are in it.',
    role: 'answers',
    looksAt: middleOf,
    async generate(request, context) {
      const pictures = picturesOf(request, context);
      const middle = pictures.length >> 1;
      const scene = await observe(middleOf(pictures));
      return {
        text: answer(
          textOf(request),
          (claim) => weighStill(claim, scene),
          () => stillImpression(scene, middle),
        ),
        reasoning: `Looked at frame ${middle + 1} of ${pictures.length} only.`,
      };
    },
  },
  gaze: {
    about:
      'Finds the green gaze dot in each frame and the coloured object under it. With no dot it takes the object nearest the middle.',
    role: 'answers',
    async generate(request, context) {
      const glances = await Promise.all(picturesOf(request, context).map(glance));
      const prompt = textOf(request);
      const alert = /^Alert me.*/m.exec(prompt)?.[0];
      const text = answer(
        prompt,
        (claim) => weighGaze(prompt, alert ?? claim, glances),
        () => 'I cannot tell.',
      );
      return {
        text,
        reasoning: `Looked at, frame by frame: ${glances.map(({ lookedAt }) => lookedAt ?? 'nothing').join(', ')}.`,
      };
    },
  },
  search: {
    about:
      'Zooms in on each container of the colour that is asked about until it sees a tag, and reads it. Made for the demo’s dense pictures.',
    role: 'answers',
    generate: (request, context) => searchYard(request, textOf(request), picturesOf(request, context)),
  },
  blind: {
    about: 'Looks at nothing. Always takes the first option, and always says yes.',
    role: 'answers',
    looksAt: () => [],
    generate: async (request) => ({
      text: answer(
        textOf(request),
        () => 0,
        () => 'I am baseline-blind, so I have not seen the video. In most such clips, something simply moves right.',
      ),
    }),
  },
  judge: {
    about:
      'Rules on replies by shared words, and on battles by the events that the tracker saw. Good enough for the demo only.',
    role: 'judges',
    async generate(request, context) {
      const prompt = textOf(request);
      return {
        text: prompt.includes('<answer_a>')
          ? judgeBattle(prompt, await observe(picturesOf(request, context)))
          : judge(prompt),
      };
    },
  },
  examiner: {
    about:
      'Writes personas and questions from what the tracker saw, and evolves a question toward the events that the answers missed.',
    role: 'examines',
    generate: async (request, context) => ({
      text: examine(textOf(request), await observe(picturesOf(request, context))),
    }),
  },
};

/** All that answer questions give a number, spans or a box in the same way. */
function withTargets(baseline: Baseline): Baseline {
  const { role, looksAt = (pictures) => pictures } = baseline;
  const generate: Model['generate'] = async (request, context) => {
    const prompt = textOf(request);
    const answerer = targetAnswerer(prompt);
    if (!answerer) return baseline.generate(request, context);
    return { text: answerer(prompt, await observe(looksAt(picturesOf(request, context)))) };
  };
  return role === 'answers' ? { ...baseline, generate } : baseline;
}

export const BASELINES = new Map(Object.entries(baselines).map(([name, baseline]) => [name, withTargets(baseline)]));
