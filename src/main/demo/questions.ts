// The demo's questions, in TempCompass's files and four formats.
import { letter } from '../../shared/items';
import type { Task } from '../benchmarks/tempcompass/layout';
import type { Clip, Topic } from './scenes';

type Entry = { question: string; answer: string };

const LABELS = [
  ['Caption A', 'Caption B'],
  ['Option 1', 'Option 2'],
  ['Sentence A', 'Sentence B'],
];

const STEMS = ['Which of the two fits the clip?', 'Pick the true account.', 'What does the video show?'];

const clause = ({ subject }: Topic, value: string): string => (subject ? `${subject} is ${value}` : value);
const sentence = (topic: Topic, value: string): string =>
  `${clause(topic, value).replace(/^./, (first) => first.toUpperCase())}.`;

/** Siblings get the same order, so that their keys fall on different letters. */
function rotated({ values, questions }: Topic, turn: number): string[] {
  const by = (turn + (questions[0]?.length ?? 0)) % values.length;
  return [...values.slice(by), ...values.slice(0, by)];
}

function choice(head: string, options: string[], lines: string[], truth: string, tail: string[] = []): Entry {
  return { question: [head, ...lines, ...tail].join('\n'), answer: `${letter(options.indexOf(truth))}. ${truth}` };
}

export function questionsFor({ topic, truth: truthIndex }: Clip, members: number): Record<Task, Entry[]> {
  const truth = topic.values[truthIndex] as string;
  const rivals = topic.values.slice(0, Math.max(2, members));
  const rival = rivals[(truthIndex + 1) % rivals.length] as string;
  const facts = rotated(topic, 2);
  const fact = (value: string, index: number) =>
    `Information ${letter(index)}: {'subject': '${topic.subject ?? 'the scene'}', '${topic.aspect}': '${value}'}`;
  return {
    'multi-choice': topic.questions.map((question, turn) => {
      const options = rotated(topic, turn);
      return choice(
        question,
        options,
        options.map((value, index) => `${letter(index)}. ${value}`),
        truth,
      );
    }),
    yes_no: ['Is it true that', 'Does the clip show that'].flatMap((opening) =>
      rivals.map((value) => ({
        question: `${opening} ${clause(topic, value)}?`,
        answer: value === truth ? 'yes' : 'no',
      })),
    ),
    caption_matching: LABELS.map((labels, turn) => {
      const pair = (turn + truthIndex) % 2 ? [truth, rival] : [rival, truth];
      const lines = pair.map((value, index) => `${labels[index]}: ${sentence(topic, value)}`);
      return {
        question: [STEMS[turn], ...lines].join('\n'),
        answer: lines[pair.indexOf(truth)] as string,
      };
    }),
    captioning: [
      choice(
        'One of these facts is true of the clip. Write a one-sentence caption that states it.',
        facts,
        facts.map(fact),
        truth,
        ['Generated Caption:'],
      ),
    ],
  };
}
