// Models that need no server. Like any model, they get the prompt and the pictures and nothing else.
import { type Option, splitOptions } from '../../../shared/items';
import { readReply } from '../../../shared/reading/robust';
import { terms } from '../../../shared/reading/words';
import { type CallContext, type Model, type ModelRequest, mediaOf, textOf } from '../model';
import { describe, weighMotion, weighStill } from './claims';
import { observe } from './tracker';

interface Baseline {
  about: string;
  role: 'answers' | 'judges';
  generate: Model['generate'];
}

/** The values of a candidate fact such as `{'subject': 'ball', 'direction': 'rising'}`. */
const factText = (option: Option): string =>
  [...option.text.matchAll(/: ['"](.*?)['"](?=[,}])/g)].map((match) => match[1]).join(', ') || option.text;

/** Answers in the form that the prompt asks for. Of equally weighted options, the first is taken. */
function answer(prompt: string, weigh: (claim: string) => number): string {
  const { question, options } = splitOptions(prompt);
  const best = options
    .map((option) => ({ option, weight: weigh(factText(option)) }))
    .sort((a, b) => b.weight - a.weight)[0]?.option;
  if (!best)
    return /yes or no/i.test(prompt) ? (weigh(question.split('\n')[0] ?? '') >= 0 ? 'Yes.' : 'No.') : 'I cannot tell.';
  if (/caption:\s*$/i.test(prompt)) return `Caption: ${factText(best)}.`;
  return prompt.split('\n').find((line) => line.endsWith(best.text) && line.includes(best.label)) ?? best.label;
}

async function picturesOf(request: ModelRequest, context: CallContext): Promise<Buffer[]> {
  return (await Promise.all(mediaOf(request).map(context.pictures))).flat();
}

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
      const scene = await observe(await picturesOf(request, context));
      return { text: answer(textOf(request), (claim) => weighMotion(claim, scene)), reasoning: describe(scene) };
    },
  },
  'single-frame': {
    about: 'Looks at the middle frame only, and guesses from where things are in it.',
    role: 'answers',
    async generate(request, context) {
      const pictures = await picturesOf(request, context);
      const middle = pictures.length >> 1;
      const scene = await observe(pictures.slice(middle, middle + 1));
      return {
        text: answer(textOf(request), (claim) => weighStill(claim, scene)),
        reasoning: `Looked at frame ${middle + 1} of ${pictures.length} only.`,
      };
    },
  },
  blind: {
    about: 'Looks at nothing. Always takes the first option, and always says yes.',
    role: 'answers',
    generate: async (request) => ({ text: answer(textOf(request), () => 0) }),
  },
  judge: {
    about: 'Rules by shared words alone. Good enough for the demo; use a language model to judge real captions.',
    role: 'judges',
    generate: async (request) => ({ text: judge(textOf(request)) }),
  },
};

export const BASELINES = new Map(Object.entries(baselines));
