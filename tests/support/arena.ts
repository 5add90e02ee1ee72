// Videos, battles and scripted models for the arena's tests.
import { join } from 'node:path';
import { write } from './files';
import type { Answer, Seen } from './model-server';
import { numberedVideo } from './videos';

export const PERSONA = 'a retired lighthouse keeper';
export const CONTESTANTS = ['kestrel-9b', 'osprey-2b', 'heron-1b'];
export const MODELS = Object.fromEntries([...CONTESTANTS, 'examiner', 'judge'].map((name) => [name, {}]));

/** Two 5 s videos, the first with subtitles, each in a folder that is its topic. */
export function videoFolder(folder: string): string {
  numberedVideo(join(folder, 'sea/-boat.mp4'), { frames: 50 });
  write(join(folder, 'sea/-boat.en.srt'), '1\n00:00:00,000 --> 00:00:01,000\nCast off!\n');
  numberedVideo(join(folder, 'land/@cart.mp4'), { frames: 50, from: 100 });
  return folder;
}

const tagged = (text: string, tag: string) => new RegExp(`<${tag}>\n(.*?)\n</${tag}>`, 's').exec(text)?.[1] ?? '';
/** An answer states its own merit, so that a judge, or a test at the keyboard, can tell the better one. */
export const meritOf = (answer: string): number => Number(/Merit (\d)/.exec(answer)?.[1]);

export function scripted({ model, text }: Seen): Answer {
  if (CONTESTANTS.includes(model)) {
    return `As ${model}, I see it at 0:03. Merit ${3 - CONTESTANTS.indexOf(model)}${/Harder/.test(text) ? ' again' : ''}.\n\n<script>alert(1)</script> ![chart](http://127.0.0.1:9/x.png)`;
  }
  if (model === 'judge') {
    const better = meritOf(tagged(text, 'answer_a')) > meritOf(tagged(text, 'answer_b')) ? 'A' : 'B';
    return `\`\`\`[Accuracy]\n${better} has more merit.\n\`\`\`\n\`\`\`[Overall Judge]\nModel ${better} is Better\n\`\`\``;
  }
  if (text.includes('[Persona 1]'))
    return [1, 2, 3]
      .map((n) => `[Persona ${n}]\n${PERSONA}, number ${n}\n[Question ${n}]\nWhat is thing ${n}?`)
      .join('\n');
  if (text.includes('<new_question>'))
    return `[Old Question]\nAccuracy: 2\nOverall: 2\n[New Question]\nAccuracy: 4\n**Overall:** ${/thing 3/.test(text) ? 2 : 4}/5`;
  return `[Fault List A]\nVague. ${tagged(text, 'marked_faults')}\n[Fault List B]\nBrief.\n[Weakness List A]\nDetail.\n[Weakness List B]\nDepth.\n[New Question]\nHarder: ${tagged(text, 'question')}`;
}

/** A record as the authors' scripts write it. */
export function battleRecord(a: string, b: string, more: object = {}) {
  return {
    video_id: '@cart',
    qid: '@cart_1',
    persona: PERSONA,
    question: 'What rolls?',
    'model a': a,
    'model b': b,
    'model a answer': `Merit 1, says ${a}`,
    'model b answer': 'Merit 2',
    ...more,
  };
}

export const many = (count: number, a = 'kestrel-9b', b = 'osprey-2b') =>
  Array.from({ length: count }, (_, n) => battleRecord(a, b, { question: `What is thing ${n}?` }));

/** Every pair of the three contestants on each question, with each model's one answer in both of its battles. */
export const roundRobin = (questions: number) =>
  Array.from({ length: questions }, (_, n) =>
    CONTESTANTS.map((a, index) => {
      const b = CONTESTANTS[(index + 1) % 3] as string;
      const answer = (model: string) => `Merit ${3 - CONTESTANTS.indexOf(model)} on thing ${n}`;
      return battleRecord(a, b, {
        question: `What is thing ${n}?`,
        'model a answer': answer(a),
        'model b answer': answer(b),
      });
    }),
  ).flat();
